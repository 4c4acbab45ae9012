# Three workers serve requests that mostly wait for a database, while an exporter builds a report.
# EXPORT=ractor moves the exporter's work to a Ractor.
module Report
  def self.checksum(rows)
    sum = 0
    rows.times { |row| sum = (sum * 31 + row) % 1_000_003 }
    sum
  end

  def self.build(seconds)
    deadline = Process.clock_gettime(Process::CLOCK_MONOTONIC) + seconds
    checksum(50_000) while Process.clock_gettime(Process::CLOCK_MONOTONIC) < deadline
  end
end

def query = sleep(0.01)

def serve(id)
  2.times { query }
  "<li>order #{id}</li>"
end

Warning[:experimental] = false
requests = Queue.new(1..Integer(ENV.fetch("REQUESTS", 48))).close

exporter = Thread.new do
  sleep 0.15
  ENV["EXPORT"] == "ractor" ? Ractor.new { Report.build(1.0) }.join : Report.build(1.0)
end
exporter.name = "exporter"

workers = Array.new(Integer(ENV.fetch("POOL", 3))) do |index|
  Thread.new do
    Thread.current.name = "worker-#{index + 1}"
    while (id = requests.pop)
      Rutile.span("request") { serve(id) }
    end
  end
end

[*workers, exporter].each(&:join)
