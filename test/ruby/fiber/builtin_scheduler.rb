# The expected output is CRuby's with any complete scheduler installed in place of this require.
require "rutile/scheduler"
require "socket"
require "timeout"

def scheduled(title)
  puts "-- #{title}"
  Thread.new do
    Thread.current.report_on_exception = false
    yield
  end.join
end

scheduled "a fiber runs until it waits, and the rest at the end of the thread" do
  [0.3, 0, 0.15].each { |seconds| Fiber.schedule { p [:start, seconds]; sleep seconds; p [:end, seconds] } }
  p :scheduled
end

scheduled "queues, mutexes and other threads" do
  queue, lock, condition = SizedQueue.new(1), Mutex.new, ConditionVariable.new
  Fiber.schedule { lock.synchronize { condition.wait(lock); p :signalled } }
  Fiber.schedule do
    p queue.pop(timeout: 0.01)
    producer = Thread.new { 3.times { queue << it }; queue.close; :produced }
    while (item = queue.pop) do p item end
    p producer.value
    lock.synchronize { condition.signal }
  end
end

scheduled "sockets" do
  server = TCPServer.new("127.0.0.1", 0)
  replies = Queue.new
  Fiber.schedule do
    3.times do
      peer = server.accept
      Fiber.schedule { peer.write(peer.read.upcase); peer.close }
    end
  end
  %w[a b c].each do |letter|
    Fiber.schedule do
      TCPSocket.open("127.0.0.1", server.addr[1]) do |socket|
        socket.write(letter * 300_000)
        socket.close_write
        replies << socket.read.then { [it.squeeze, it.size] }
      end
    end
  end
  Fiber.schedule { p Array.new(3) { replies.pop }.sort }
end

scheduled "select and children" do
  reader, writer = IO.pipe
  input, feed = IO.pipe
  Fiber.schedule { p IO.select([reader])[0] == [reader], reader.gets }
  Fiber.schedule { Process.wait(spawn("sh", "-c", "read line; exit 3", in: input)); writer.puts $?.exitstatus }
  Fiber.schedule { p reader.wait_readable(0.01); feed.puts }
end

scheduled "timeouts and closing" do
  reader, writer = IO.pipe
  Fiber.schedule { reader.read(1) rescue p $! }
  Fiber.schedule do
    Timeout.timeout(0.01) { begin; sleep; rescue => e; p [:inside, e]; end } rescue p $!
    Timeout.timeout(0.01, IndexError, "late") { loop { sleep 0 } } rescue p $!
    p Timeout.timeout(30) { sleep 0; :in_time }
    reader.close
    writer.close
  end
end

scheduled "a wait inside a generator" do
  queue = Queue.new
  Fiber.schedule do
    generator = Fiber.new { loop { Fiber.yield queue.pop * 2 } }
    p Array.new(3) { generator.resume }
  end
  Fiber.schedule { 3.times { queue << it; sleep 0.001 } }
end

begin
  scheduled("an error ends the thread") { Fiber.schedule { sleep 0; raise KeyError, "lost" } }
rescue KeyError => e
  p e
end
