# The main thread polls until both uploads are counted.
# Bug: a lost update leaves the count short, and the polling never ends.
class Progress
  attr_reader :finished

  def initialize
    @finished = 0
  end

  def finish = @finished = @finished.succ.clamp(0, 2)
end

progress = Progress.new
2.times { Thread.new { progress.finish } }
sleep 0.01 until progress.finished == 2
