# What a Ractor has to itself, what it inherits, and what holds for the whole program.
Warning[:experimental] = false
Thread.report_on_exception = false

def inside(*args, &) = Ractor.new(*args, &).value
def everywhere(&) = Array.new(4) { Ractor.new(&) }.map(&:value).uniq

def failure
  yield
rescue Ractor::RemoteError => error
  [error.cause.class, error.cause.message]
rescue => error
  [error.class, error.message]
end

$VERBOSE = true
p inside { $VERBOSE.tap { $VERBOSE = nil } }
$VERBOSE = false
p everywhere { [$VERBOSE, $DEBUG] }
p Array.new(4) { |index| Ractor.new(index) { $VERBOSE = it.odd?; sleep 0.01; $VERBOSE } }.map(&:value)
p everywhere { srand(5); sleep 0.01; rand(1000) }

inside { $stdout.instance_variable_set(:@mark, 1); $stdin.close }
p everywhere { [$stdout.instance_variables, $stdin.closed?] }
keepers = Array.new(2) { Ractor.new { Thread::Queue.new.tap { Ractor.main << :made; Ractor.receive }.size } }
keepers.each { Ractor.receive }
p everywhere { ObjectSpace.each_object(Thread::Queue).count }
keepers.each { it.send(:end).join }

Regexp.timeout = 3
Warning[:performance] = true
Encoding.default_external = "ISO-8859-1"
p everywhere { [Regexp.timeout, Warning[:performance], Encoding.default_external] }
inside { Warning[:performance] = false }
p Warning[:performance]

outer = 1
p inside { binding.local_variables }
p inside { eval("inner = 2; inner") }
p failure { Ractor.shareable_proc { 1 }.binding }

counter = inside do
  calls = []
  Class.new { define_method(:count) { (calls << 1).size } }.tap { |klass| 500.times { klass.new.count } }
end
p Array.new(4) { failure { inside(counter) { it.new.count } } }.uniq

module Settings
  NAMES = []
  def self.names = NAMES
end
p failure { inside { Settings.names } }, failure { inside { Settings::NAMES } }

class Supervised < Ractor; end
class Inlet < Ractor::Port; end
p Supervised.new { self.class }.value, inside(Inlet.new, &:class)

def motto = "frozen".freeze
p inside { motto }.equal?(motto), inside { motto.object_id } == motto.object_id
p Array.new(2) { Ractor.new { -(12_345.to_s) } }.map(&:value).then { |first, second| first.equal?(second) }
p inside { [].then { it << it.object_id } }.then { it.first == it.object_id }
parcel = +"parcel"
id = parcel.object_id
p Ractor.new { Ractor.receive.object_id }.send(parcel, move: true).value == id

p inside(File.stat(__FILE__)) { [it.file?, it.size, it.mtime] } == [true, File.size(__FILE__), File.mtime(__FILE__)]
p inside(IO::Buffer.for("bytes"), &:get_string)
p inside { (1..6).each_slice(4) }.to_a, inside { 1.step(10, 4) }.to_a, inside { (1..).lazy.map { it * 2 } }.first(2)
p inside { ARGF.class.name rescue $!.class }, inside(ARGF.class, &:name)

p inside { File.umask(File.umask(0o27)) }
inside { trap("USR1") { Ractor.main << :trapped } }
Process.kill("USR1", Process.pid)
p Ractor.receive
inside { at_exit { puts "last" }; nil }
