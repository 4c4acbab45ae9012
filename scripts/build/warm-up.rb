# Run once by the build, so that V8's code cache holds what nearly every program needs.
class Greeter
  include Comparable
  attr_reader :name

  def initialize(name, greeting: "Hello")
    @name = name
    @greeting = greeting
  end

  def to_s = "#{@greeting}, #{name}!"
end

counts = { a: 1, "b" => 2.5 }
total = 0
[1, 2, 3].each { |number| total += number * 2 if number > 1 }
total -= 1 while total > 5
first, *rest = %w[x y z].map { |name| Greeter.new(name) }
puts 1, first
p counts, rest.size
begin
  raise ArgumentError, "expected"
rescue => error
  puts error.message
end

# Loading a library exercises `require` and most of the compiler, and the loops reach the JIT.
require "ostruct"

def weigh(value, scale)
  case value
  when Integer then value * scale % 7
  else value.size
  end
end

sum = 0
20_000.times { |index| sum += weigh(index, 3) + (index / 2.0).to_i }
sum -= 1000 while sum > 0
puts format("%d %s", sum, "a b".split(/ /).join("-"))

load File.join(__dir__, "warm-up-jit.rb")

# The second time, a file's bytecode comes from the cache.
2.times { load File.join(__dir__, "warm-up-library.rb") }

# These define classes and methods in most of the ways that libraries do.
%w[json yaml net/http minitest].each { require it }

# Everyday work on text.
line = +" Name: café 12 "
line << format("%-6s %5.2f %03d", :key, 2.5, 7) << line.strip.downcase.tr("a-c", "x").ljust(20, ".") + "=" * 3
line.gsub(/(\w+): /, '\1').gsub(/\d+/) { it.to_i + 1 }.sub("é", "e").scan(/\w+/).map(&:capitalize).join(" ").split.each(&:to_sym)
line.each_line { it.chomp.split(":", 2) if it =~ /^\s(?<word>\w+)/ && it.match?(/\d/) && it[1..3].start_with?("N") }
JSON.parse(JSON.pretty_generate([{ "at" => Time.utc(2000).strftime("%F %T"), "size" => line.size, "share" => 0.5 }] * 3))

# Threads exchange lines over a pipe and over the loopback interface, where the build has one.
def converse(reader, writer)
  Thread.new { 2.times { writer.write("line\n") } and writer.close }
  [reader.gets, reader.read, reader.close]
end

converse(*IO.pipe)
begin
  TCPServer.open("127.0.0.1", 0) { |server| converse(TCPSocket.new("127.0.0.1", server.addr[1]), server.accept) }
rescue SystemCallError
  nil
end

load File.join(__dir__, "warm-up-waits.rb")
load File.join(__dir__, "warm-up-ractors.rb")
