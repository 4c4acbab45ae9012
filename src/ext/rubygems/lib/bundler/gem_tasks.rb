# frozen_string_literal: true

require "rake"

%w[build install release].each do |name|
  Rake::Task.define_task(name) { raise NotImplementedError, "rutile does not package gems: run `rake #{name}` with CRuby" }
end
