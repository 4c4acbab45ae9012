require "open3"

def failure
  yield
rescue => error
  p error
end

puts "before"
p system("echo a child"), system("exit 3"), $?.exitstatus, system("no-such-program"), $?.exitstatus
failure { system("exit 2", exception: true) }
failure { spawn("no-such-program") }
p `printf 'a b'`, IO.popen(["echo", "$HOME", "a;b"], &:read)
p IO.popen({ "GREETING" => "hé" }, "echo $GREETING; pwd; echo error >&2", chdir: "/", err: [:child, :out], &:read)

IO.popen("cat", "r+") do |pipe|
  feeder = Thread.new { pipe.write("x" * 500_000).tap { pipe.close_write } }
  p pipe.read.size, feeder.value
end

output, errors, status = Open3.capture3("sort; echo done >&2", stdin_data: "b\na\n")
p output, errors, status.success?

pid = spawn("sleep", "30")
p Process.wait(pid, Process::WNOHANG), Process.kill(:TERM, pid), Process.wait(pid) == pid, $?.termsig, $?.success?
failure { Process.wait }
p Process.detach(spawn("true")).value.exitstatus

previous = trap("USR1") { |number| puts "trapped #{Signal.signame(number)}" }
Process.kill("USR1", $$)
p previous, trap("USR1", "DEFAULT").class
begin
  Process.kill("TERM", $$)
  sleep 5
rescue SignalException => error
  p error, error.signo
end

ENV["RUTILE_TEST"] = "1"
p ENV.fetch("RUTILE_TEST"), ENV.slice("RUTILE_TEST"), `echo $RUTILE_TEST`, ENV.delete("RUTILE_TEST"), ENV["toString"]
failure { ENV.fetch("RUTILE_TEST") }
failure { ENV["a"] = 1 }
p Process.clock_gettime(Process::CLOCK_MONOTONIC, :millisecond).class, Process.times.class
