# Nothing can keep Timeout's thread from running, even where no Ruby block is called.
require "timeout"

def doubled = 40.times.inject([1]) { |inner, _| [inner, inner] }

{
  "retry" => -> { begin; raise "again"; rescue RuntimeError; retry; end },
  "redo" => -> { 1.times { redo } },
  "Symbol as a block" => -> { [*1..20].permutation(&:size) },
  "Method as a block" => -> { "a".upto("z" * 12, &"a".method(:==)) },
  "recursive builtin" => -> { doubled == doubled },
  "backtracking" => -> { ("a" * 60 + "!").match?(/\A(a|aa)*(a*)*\2\1\z/) },
  "slow builtins after a fast loop" => lambda {
    text = "é" * 100_000
    100_000.times {}
    loop { text.reverse }
  }
}.each do |label, job|
  Timeout.timeout(0.02) { job.call }
rescue Timeout::Error
  puts label
end
