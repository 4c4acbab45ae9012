# A pool grows on demand and lets idle workers retire.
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
      retires = @lock.synchronize { (@idle -= 1) && job.nil? && @jobs.empty? }
      break if retires
      job&.call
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
