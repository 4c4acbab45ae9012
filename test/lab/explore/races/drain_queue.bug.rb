# Workers drain a queue of jobs.
# Bug: `empty?` and `pop` are separate, so a worker can wait for a job that another took.
jobs = Queue.new(1..3)
done = Queue.new
workers = Array.new(2) do
  Thread.new do
    done << jobs.pop * 2 until jobs.empty?
  end
end
workers.each(&:join)
raise "did #{done.size} jobs" unless done.size == 3
