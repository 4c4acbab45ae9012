require "minitest/autorun"
require "socket"
require "timeout"

class BlocksTest < Minitest::Test
  def explore(**, &) = Rutile.explore(max_schedules: 100, time_limit: 250, **, &)
  def finding(**, &) = assert_raises(Rutile::ScheduleError) { explore(**, &) }

  def lost_update
    total = 0
    Array.new(2) { Thread.new { total = total.to_s.to_i + 1 } }.each(&:join)
    assert_equal 2, total
  end

  def test_a_finding_replays_identically_a_hundred_times
    block = proc { lost_update }
    error = finding(&block)
    assert_kind_of Minitest::Assertion, error.cause
    assert_equal 1, error.finding[:preemptions]
    assert_equal [error.message], Array.new(100) { finding(replay: error.token, &block).message }.uniq
    assert_match(/the token is for/, assert_raises(ArgumentError) { explore(replay: error.token) { nil } }.message)
  end

  def test_the_bound_on_preemptions_holds
    assert_predicate explore(preemptions: 0) { lost_update }, :exhaustive?
  end

  def test_it_switches_only_where_cruby_could
    explore do
      total, counts, list = 0, Hash.new(0), []
      work = proc do
        total += 1
        counts[:key] += 1
        list << list.size
      end
      Array.new(2) { Thread.new(&work) }.each(&:join)
      assert_equal [2, 2, [0, 1]], [total, counts[:key], list]
    end
  end

  def test_it_switches_after_a_call_through_a_symbol_and_inside_a_loop
    error = finding do
      locks = [Mutex.new, Mutex.new]
      [locks, locks.reverse].map { |order| Thread.new { order.each(&:lock) } }.each(&:join)
    end
    assert_equal ["thread 1", "thread 2"], error.finding[:cycle].sort
    finding do
      stock = 1
      Array.new(2) { Thread.new { stock -= 1 while stock > 0 } }.each(&:join)
      assert_equal 0, stock
    end
  end

  def test_time_is_virtual
    explore do
      start = Time.now
      sleep 3600
      assert_in_delta 3600, Time.now - start, 0.01
      assert_raises(Timeout::Error) { Timeout.timeout(0.005) { loop {} } }
    end
    assert_operator Time.now, :>, File.mtime(__FILE__) - 1
  end

  def test_generous_waits_are_trusted_and_tight_ones_are_not
    ordered_by = ->(seconds) { proc { done = false; Thread.new { done = true }; sleep seconds; assert done } }
    explore(&ordered_by.(0.1))
    finding(&ordered_by.(0.01))
    finding(stall: 2, &ordered_by.(0.1))
    explore { assert Thread.new {}.join(1) }
    finding { assert Thread.new {}.join(0.5) }
  end

  def test_spinning_is_fair_and_finite
    result = explore(preemptions: 100) do
      done = false
      Thread.new { done = true }
      nil until done
    end
    assert_equal "all", result.to_h[:covered_preemptions]
    assert_equal "endless", finding(max_steps: 1000) { Thread.pass until false }.finding[:kind]
  end

  def test_polling_under_a_lock_starves_nobody
    explore do
      mutex, done = Mutex.new, false
      Thread.new { mutex.synchronize { done = true } }
      nil until mutex.synchronize { done.itself }
    end
  end

  def test_an_error_counts_unless_someone_receives_it
    explore { assert_raises(IOError) { Thread.new { raise IOError }.join } }
    assert_match(/Uncaught IOError in thread 1/, finding { Thread.new { raise IOError }; sleep 1 }.message)
  end

  def test_races_have_both_stacks_and_synchronized_accesses_are_none
    error = finding(races: true) do
      text = +""
      [Thread.new { text << "a" }, Thread.new { text.size }].each(&:join)
    end
    accesses = error.finding[:races][0][:accesses]
    assert_equal [["write", __LINE__ - 3], ["read", __LINE__ - 3]], accesses.map { [it[:access], it[:backtrace][0][:line]] }
    explore(races: true) do
      queue, list = Queue.new, []
      consumer = Thread.new { Timeout.timeout(5) { queue.pop << 2 } }
      queue << (list << 1)
      assert_equal [1, 2], consumer.value
    end
  end

  def test_an_inversion_needs_two_threads_and_no_common_lock
    nested = lambda do |gated|
      gate, *locks = Array.new(3) { Mutex.new }
      [locks, locks.reverse].each do |outer, inner|
        Thread.new { (gated ? gate : Mutex.new).synchronize { outer.synchronize { inner.synchronize {} } } }.join
      end
    end
    assert_equal "inversion", finding(races: true) { nested.(false) }.finding[:kind]
    explore(races: true) { nested.(true) }
  end

  def test_sockets_inside_the_program_are_modelled
    result = explore do
      server = TCPServer.for_fd(TCPServer.new("localhost", 0).tap { it.autoclose = false }.fileno)
      echo = Thread.new { server.accept.then { |peer| peer.write(peer.read) && peer.close } }
      client = TCPSocket.new("localhost", server.addr[1])
      client.write("ping")
      client.close_write
      assert_equal "ping", client.read
      echo.join
      port = server.addr[1].tap { server.close }
      assert_raises(Errno::ECONNREFUSED) { TCPSocket.new("127.0.0.1", port) }
    end
    assert_empty result.to_h[:effects]
  end

  def test_a_lock_from_outside_is_free_after_a_deadlock
    mutex = Mutex.new
    finding { mutex.synchronize { Queue.new.pop } }
    refute_predicate mutex, :locked?
  end

  def test_bad_arguments
    assert_raises(LocalJumpError) { Rutile.explore }
    assert_raises(ArgumentError) { explore(preemptions: -1) {} }
    assert_raises(ArgumentError) { explore(depth: 1) {} }
    assert_raises(TypeError) { explore(seed: "1") {} }
  end
end
