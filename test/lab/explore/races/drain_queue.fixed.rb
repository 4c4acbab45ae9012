# Workers drain a queue of jobs.
jobs = Queue.new(1..3)
jobs.close
done = Queue.new
workers = Array.new(2) do
  Thread.new do
    while (job = jobs.pop)
      done << job * 2
    end
  end
end
workers.each(&:join)
raise "did #{done.size} jobs" unless done.size == 3
