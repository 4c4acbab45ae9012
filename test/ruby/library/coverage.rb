require "coverage"
require "tmpdir"

SOURCE = <<'RUBY'
# Hot enough to be compiled.
def classify(number, limit = (
  10))
  case number % 3
  when 0 then :fizz
  when 1
    raise ArgumentError if number > limit
    :one
  else
    [number].each do
      next if it.even?
      return :odd
    end
  end
rescue ArgumentError
  limit = number
  retry
ensure
  $last = number
end

def unused
  puts "never"
end

count = 0
while count < 900
  classify(count)
  count += 1
end
RUBY

def attempt
  p yield
rescue RuntimeError, TypeError => error
  p error
end

Dir.mktmpdir do |directory|
  path = File.join(directory, "covered.rb")
  File.write(path, SOURCE)

  p Coverage.line_stub(path)
  Coverage.start
  load path
  p Coverage.peek_result[path]
  Coverage.result(clear: true, stop: false)
  Coverage.suspend
  classify(0)
  Coverage.resume
  classify(2)
  p Coverage.result[path]

  Coverage.start(oneshot_lines: true)
  classify(1)
  load path
  p Coverage.result[path][:oneshot_lines].uniq

  Coverage.start(lines: true, eval: true)
  eval "a = 1\n\na + 1\n", nil, "template", 3
  attempt { Coverage.start }
  p Coverage.result
  attempt { Coverage.result }
  attempt { Coverage.resume }
  attempt { Coverage.start(42) }
end
