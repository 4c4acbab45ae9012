# frozen_string_literal: true

# In place of io-event's C extension. Without its selectors, the gem chooses the one that it has in Ruby.
IO.const_set(:Event, Module.new) unless IO.const_defined?(:Event, false)
require "io/event/selector/nonblock"
