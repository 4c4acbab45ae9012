# A pool accepts jobs until it is shut down.
class Pool
  attr_reader :results

  def initialize
    @jobs = Queue.new
    @results = []
    @lock = Mutex.new
    @open = true
    @worker = Thread.new { while (job = @jobs.pop) != :stop do @results << job end }
  end

  def submit(job)
    @lock.synchronize { @open && !!(@jobs << job) }
  end

  def shut_down
    @lock.synchronize { @open = false }
    @jobs << :stop
    @worker.join
  end
end

pool = Pool.new
client = Thread.new { (1..3).select { pool.submit(it) } }
closer = Thread.new { pool.shut_down }
accepted = client.value
closer.join
raise "accepted #{accepted}, did #{pool.results}" unless accepted == pool.results
