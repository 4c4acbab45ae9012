# Counts primes with all three kinds of concurrency: a Fiber makes the work, Threads hand it out, and Ractors do it.
Warning[:experimental] = false

Span = Data.define(:from, :to) do
  def prime?(n) = n > 1 && (2..Integer.sqrt(n)).none? { |divisor| n % divisor == 0 }
  def primes = (from...to).count { |n| prime?(n) }
end

spans = Fiber.new do
  4.times { |index| Fiber.yield Span.new(index * 50_000, (index + 1) * 50_000) }
  nil
end

jobs = Queue.new
while (span = spans.resume)
  jobs << span
end
jobs.close

threads = Array.new(2) do
  Thread.new do
    counts = {}
    while (job = jobs.pop)
      counts[job] = Ractor.new(job) { |mine| mine.primes }.value
    end
    counts
  end
end

counts = threads.map(&:value).inject(:merge).sort_by { |job, _| job.from }
counts.each { |job, count| puts "#{job.from}...#{job.to}: #{count} primes" }
puts "total: #{counts.sum(&:last)}"
