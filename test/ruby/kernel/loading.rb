require "tmpdir"

Dir.mktmpdir do |directory|
  write = ->(name, source) { File.write(File.join(directory, name), source) }
  write["once.rb", "puts 'once'; require_relative 'cycle'"]
  write["cycle.rb", "p require('once')"]
  write["broken.rb", "puts 'broken'; raise 'stop'"]
  write["wrapped.rb", "INSIDE = 1; def helper = 2; p helper, to_s"]
  write["slow.rb", "class Slow; Thread.pass; def ready = true; end"]
  write["silent.rb", ""]
  $LOAD_PATH.unshift(directory)

  p require("once"), require("once.rb"), require(File.join(directory, "once"))
  $LOADED_FEATURES.reject! { _1.end_with?("/once.rb") }
  p require("once"), require("thread")
  2.times { require "broken" rescue p $! }

  begin
    require "no/such/feature"
  rescue LoadError => e
    p e.message, e.path
  end

  load "wrapped.rb", true
  p defined?(INSIDE), respond_to?(:helper, true)

  autoload :Slow, "slow"
  autoload :Silent, "silent"
  p autoload?(:Slow), defined?(Slow)
  p Array.new(3) { Thread.new { Slow.new.ready } }.map(&:value), autoload?(:Slow)
  begin
    Silent
  rescue NameError => e
    p e.name, Object.const_defined?(:Silent)
  end
end
