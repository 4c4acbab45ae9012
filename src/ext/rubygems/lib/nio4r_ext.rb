# frozen_string_literal: true

# In place of nio4r's C extension: the same classes as that gem writes them in Ruby.
require "nio/monitor"
require "nio/selector"
require "nio/bytebuffer"
