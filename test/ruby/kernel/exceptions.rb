def attempt
  p yield
rescue Exception => e
  puts "#{e.class}: #{e.message}"
end

class Refused < StandardError
  attr_reader :code

  def initialize(message = "refused", code: 400)
    super(message)
    @code = code
  end
end

attempt { raise }
attempt { raise "text" }
attempt { raise IOError }
attempt { raise Refused }
attempt { raise Refused.new("made"), "replaced" }
attempt { raise 42 }
attempt { raise "a", cause: 1 }
attempt { raise cause: nil }
attempt { raise KeyError.new("k", key: :a).tap { p _1.key }.tap(&:receiver) }
attempt { throw :nowhere }
attempt { :frozen.instance_variable_set(:@a, 1) }

begin
  raise Refused.new(code: 503)
rescue Refused => e
  p e.code, e, $!.equal?(e), e.cause
end
p $!

begin
  begin
    raise IOError, "inner"
  rescue IOError
    raise "outer\nsecond line"
  end
rescue => e
  p e, e.cause
  e.set_backtrace(["a.rb:1:in 'f'", "a.rb:2:in 'g'"])
  e.cause.set_backtrace("b.rb:3")
  puts e.full_message(highlight: false), e.full_message(highlight: false, order: :bottom)
  p e.detailed_message(highlight: true)
end

class Deep
  def self.outer = new.inner
  def inner = [1].each { return caller_locations(0, 4) }
end
p Deep.outer.map { [_1.label, _1.base_label, _1.lineno] }
p Thread.current.backtrace_locations.map(&:label), caller(0).size, caller(1), caller(2)

begin
  nil.absent(1, 2)
rescue NoMethodError => e
  p e.name, e.args, e.receiver
end

class Observant < StandardError
  def set_backtrace(lines) = super(lines.first(1) + ["added"])
end
begin
  raise Observant
rescue => e
  p e.backtrace.last, e.backtrace.size
end

begin
  { apple: 1 }.fetch(:appel)
rescue KeyError => e
  puts e.detailed_message(highlight: false)
end
begin
  "text".upcsae
rescue NoMethodError => e
  puts e.detailed_message(highlight: false)
end

p SystemExit.new(3, "bye").then { [_1.status, _1.message, _1.success?] }
p RuntimeError.new("a") == RuntimeError.new("a"), RuntimeError.new("a").dup.message
p loop { [1].each.tap(&:next).next }

at_exit { puts "registered first, runs last" }
at_exit { at_exit { puts "nested" } }
