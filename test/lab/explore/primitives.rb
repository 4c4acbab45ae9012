# The runtime's own Queue, Mutex, Monitor, ConditionVariable and Timeout, under every schedule with two preemptions.
require "minitest/autorun"
require "monitor"
require "timeout"

class PrimitivesTest < Minitest::Test
  # The distinct values that the block can have.
  def outcomes
    seen = Set.new
    result = Rutile.explore(preemptions: 2, max_schedules: 1200, time_limit: 250) { seen << yield }
    assert_predicate result, :exhaustive?
    seen.to_a.sort_by(&:inspect)
  end

  def threads(count, &) = Array.new(count) { |index| Thread.new(index, &) }

  def test_close_releases_consumers_whether_or_not_they_wait_yet
    values = outcomes do
      queue = Queue.new
      consumers = threads(2) { queue.pop }
      (queue << 1).close
      consumers.map(&:value)
    end
    assert_equal [[1, nil], [nil, 1]], values
  end

  def test_a_sized_queue_keeps_order_and_its_bound
    values = outcomes do
      queue = SizedQueue.new(1)
      producer = Thread.new { 3.times { queue << it } }
      Array.new(3) { queue.size > 1 ? :overfull : queue.pop }.tap { producer.join }
    end
    assert_equal [[0, 1, 2]], values
  end

  def test_a_pop_that_times_out_loses_no_item
    values = outcomes do
      queue = Queue.new
      consumer = Thread.new { queue.pop(timeout: 0.01) }
      queue << :item
      [consumer.value, queue.size]
    end
    assert_equal [[:item, 0], [nil, 1]], values
  end

  def test_a_killed_waiter_passes_the_mutex_on
    values = outcomes do
      mutex = Mutex.new.lock
      victim, other = threads(2) { mutex.synchronize { :done } }
      Thread.pass
      mutex.unlock
      victim.kill.join
      [other.value, mutex.locked?]
    end
    assert_equal [[:done, false]], values
  end

  def test_a_mutex_excludes
    values = outcomes do
      mutex = Mutex.new
      total = 0
      threads(2) { 2.times { mutex.synchronize { total = total.to_s.to_i + 1 } } }.each(&:join)
      total
    end
    assert_equal [4], values
  end

  def test_a_monitor_is_released_wholly_for_a_wait_and_entered_as_deeply_after
    values = outcomes do
      monitor = Monitor.new
      changed = monitor.new_cond
      ready = false
      waiter = Thread.new do
        monitor.synchronize do
          monitor.synchronize { changed.wait_until { ready } }
          monitor.mon_owned?
        end
      end
      monitor.synchronize do
        ready = true
        changed.signal
      end
      [waiter.value, monitor.mon_locked?]
    end
    assert_equal [[true, false]], values
  end

  def test_a_broadcast_wakes_every_waiter_with_the_mutex
    values = outcomes do
      mutex, condition, open = Mutex.new, ConditionVariable.new, false
      waiters = threads(2) do
        mutex.synchronize do
          condition.wait(mutex) until open
          mutex.owned?
        end
      end
      mutex.synchronize do
        open = true
        condition.broadcast
      end
      waiters.map(&:value)
    end
    assert_equal [[true, true]], values
  end

  def test_a_timeout_lands_inside_its_block_or_not_at_all
    values = outcomes do
      mutex = Mutex.new
      value = begin
        Timeout.timeout(0.01) { mutex.synchronize { :finished } }
      rescue Timeout::Error
        :timed_out
      end
      sleep 1
      [value, mutex.locked?]
    end
    assert_equal [[:finished, false], [:timed_out, false]], values
  end
end
