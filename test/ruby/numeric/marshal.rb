Point = Struct.new(:x, :y)
Money = Data.define(:cents)
module Tagged; end
class Words < Array; end

class Account
  def initialize = (@name, @self = "é", self)
  def inspect = "#<Account #{@name} #{@self.equal?(self)}>"
end

class Packed
  def _dump(_) = "packed"
  def self._load(data) = data.upcase
end

class Versioned
  def marshal_dump = [1, :a]
  def marshal_load(data) = @data = data
  def inspect = "#<Versioned #{@data}>"
end

shared = "shared"
[
  [nil, true, false, 0, 122, 123, -123, -124, 256, -257, 2**30, -(2**30), 2**64, -(10**25)],
  [1.5, 1.5, 100.0, -0.0, 1e-5, 0.0001, Float::INFINITY, :a, :a, :é, "\xff".b.to_sym],
  [shared, shared, "x".b, "y".encode("EUC-JP"), "z".encode("US-ASCII"), /a.b/mi, 1..2, (1.0...), 1/3r, 2i],
  [{ a: 1, "b" => [2] }, Hash.new(5), {}.compare_by_identity, Set[1, 2], Words[1].extend(Tagged)],
  [Point.new(1, 2), Time.utc(1800), Money.new(5), Account.new, Packed.new, Versioned.new, String, Comparable, Encoding::UTF_8],
  [Time.utc(2000, 1, 1, 0, 0, 0, 1.5r), Time.at(0, in: "+03:00"),  KeyError.new("gone", key: 1)]
].each do |values|
  dump = Marshal.dump(values)
  p dump, Marshal.load(dump)
end

p Marshal.load(Marshal.dump([["a"], "a"]), freeze: true).then { [it.frozen?, it[0][0].equal?(it[1])] }
p Marshal.load(Marshal.dump([1, [2]]), ->(value) { Integer === value ? value * 10 : value })

reader, writer = IO.pipe
[{ a: ["é", 2**70] }, Point.new(1.5, /x/)].each { Marshal.dump(it, writer) }
writer.close
p Marshal.load(reader), Marshal.load(reader)

deep = 2000.times.inject([]) { |inner, _| [inner] }
p Marshal.load(Marshal.dump(deep)).flatten

def attempt
  yield
rescue StandardError => error
  puts "#{error.class}: #{error.message}"
end

attempt { Marshal.load(reader) }
attempt { Marshal.dump([[1]], 2) }
[proc {}, $stdout, Hash.new {}, Object.new.tap { |one| def one.one = 1 }].each { |value| attempt { Marshal.dump(value) } }
["", "\x05\x00", "\x04\b[\a0", "\x04\b@\x06", "\x04\b;\x00", "\x04\bo:\x06Z\x00", "\x04\b?"].each { |dump| attempt { Marshal.load(dump) } }
