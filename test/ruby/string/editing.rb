# Seeded edits and reads in turn, which take a String through each way of storing it and of caching its code range.
seed = 7
random = ->(limit) { (seed = (seed * 1_103_515_245 + 12_345) % 2**31) / 256 % limit }
PIECES = ["a", "bc ", "", "\n", "é", "日本", "😀 "].freeze

[[4, 3], [4, 700], [7, 3], [7, 300]].product([false, true]) do |(kinds, size), corrupts|
  piece = -> { PIECES[random[kinds]] }
  string = Array.new(size) { piece.call }.join
  digest = 0
  400.times do
    at = random[string.bytesize / 4 + 1]
    case random[corrupts ? 12 : 10]
    when 0, 1, 2 then string << piece.call
    when 3 then string[at, random[3]] = piece.call
    when 4 then string.slice!(0, random[3])
    when 5 then string.valid_encoding? && (string.rstrip! || string.chop!)
    when 6 then string.insert(at, piece.call)
    when 7 then string = random[8] == 0 ? string[1..] || +"" : string
    when 8 then string.prepend(piece.call)
    when 9 then string.chomp!("é")
    when 10 then string.empty? || string.setbyte(at, [65, 0xc3, 0xa9][random[3]])
    else string.scrub!("?")
    end
    seen = case random[8]
           when 0 then string.size
           when 1 then [string.ascii_only?, string.valid_encoding?]
           when 2 then string.byteslice(at, 3).then { |part| [part.b, part.valid_encoding?, part.ascii_only?] }
           when 3 then string[at, 2].b
           when 4 then string.unpack("nC", offset: at)
           else string.getbyte(at)
           end
    digest = (digest * 31 + seen.inspect.sum) % 1_000_003
  end
  p [string.size, string.sum, digest]
end
