# A pool grows on demand and lets idle workers retire.
# Bug: a worker that has timed out is still counted as idle, so a job can be left with nobody to run it.
class Pool
  def initialize
    @jobs = Queue.new
    @lock = Mutex.new
    @idle = 0
    @threads = []
  end

  def post(&job)
    @lock.synchronize do
      @jobs << job
      @threads << Thread.new { work } if @idle < @jobs.size
    end
  end

  def work
    loop do
      @lock.synchronize { @idle += 1 }
      job = @jobs.pop(timeout: 0.05)
      @lock.synchronize { @idle -= 1 }
      job ? job.call : break
    end
  end

  def drain = @lock.synchronize { @threads.dup }.each(&:join)
end

pool = Pool.new
done = Queue.new
3.times do |id|
  pool.post { done << id }
  done.pop
end
pool.drain
