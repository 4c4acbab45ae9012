# frozen_string_literal: true

# `GC.stat` has no count of objects. Active Support reports 0 in that case, but before 7.1 only if the engine is JRuby.
ActiveSupport::Notifications::Event.prepend(Module.new { private def now_allocations = 0 })
