# What these libraries load is there for the program too, even in a trap handler.
require "net/http"
require "minitest"

done = Queue.new
trap("USR2") { done << [FileUtils.respond_to?(:rm_rf), Resolv::IPv4::Regex.match?("127.0.0.1")] }
Process.kill("USR2", Process.pid)
p done.pop
p Tempfile.create { it.size }, SecureRandom.hex(2).size, SimpleDelegator.new([1]).size
p Dir.mktmpdir { File.directory?(it) }
