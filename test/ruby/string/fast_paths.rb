# What the fast paths know of their results must be what a fresh look at the bytes says. ARGV[0] gives more rounds.
require "cgi/escape"
require "digest"
require "erb"
require "strscan"
require "time"
require "zlib"

RANDOM = Random.new(5)
PIECES = ["a", "b", "Zed", " ", "  ", ",", ":", "\n", "\t", "é", "東京", "😀", "12", "007", "<&>", "^", "-", "\\", "long run of plain text " * 3].freeze

def pick(list) = list.sample(random: RANDOM)

def text(most = 8)
  string = Array.new(RANDOM.rand(most + 1)) { pick(PIECES) }.join.force_encoding("UTF-8")
  case RANDOM.rand(14)
  when 0 then string.b
  when 1 then string + "\xff"
  when 2 then string.force_encoding("ISO-8859-1")
  when 3 then string.ascii_only? ? string.force_encoding("US-ASCII") : string
  else string.tap { it.size if RANDOM.rand(2) == 0 }
  end
end

def valid(most = 8) = text(most).force_encoding("UTF-8").scrub

def describe(value)
  return value.map { describe(it) } if value.is_a?(Array)
  value.is_a?(String) ? [value.b.unpack1("H*"), value.encoding.name, value.size, value.ascii_only?, value.valid_encoding?] : value
end

def pattern = pick([/\s+/, /[^a-z]/, /(\w)(\d)?/, /é|,/, /x*/, /\A[a-z]/, /(?<n>.)b/, /a\Kb/, /$/, /^\s*(\w)?/, /^a|^$/, /^[Z1]/, ",", "é", " ", ""])
def list = pick(["a-z", "^a-z", " ", "é", "a", "^", "0-9,", "Z\n"])
def float = pick([RANDOM.rand(100_000) / 1000.0, RANDOM.rand(4000) / 8.0, RANDOM.rand * 10**RANDOM.rand(-4..12), -2.5, 0.0, 1_999_999.999])
def integer = RANDOM.rand(10**RANDOM.rand(12) + 1) * pick([1, 1, -1])
def field(letter) = "%#{pick(["", "", "-", "0", "-0", "+"])}#{pick(["", 3, 12])}#{letter}"

CASES = {
  gsub: -> { text.gsub(pattern, pick([text(2), '<\0>', 'é\1', '\`'])) },
  sub: -> { [text.sub(pattern, text(2)), $~&.pre_match, $1] },
  gsub_block: -> { text.gsub(pattern) { pick([it, text(1), 5, :name]) } },
  gsub_hash: -> { text.gsub(pattern, "," => "，", "é" => "e", " " => 1) },
  scan: -> { [text.scan(pattern), $~&.post_match] },
  match: -> { [text(1).match?(pattern), text[/\A(\d+)|é/, 1], text =~ /\A[ Z]/, text.match?(pattern), (text(2) + "\n").index(/^[^b]/, RANDOM.rand(2))] },
  split: -> { valid.split(pick([nil, " ", ",", "é", ", ", "  ", /,/]), pick([0, 0, -1, 1, 2, 3])) },
  join: -> { Array.new(RANDOM.rand(9)) { pick([text(2), valid(2), valid(1), valid(1), 7, :name, 2.5]) }.join(pick([nil, ", ", "é", ",".b])) },
  append: -> { Array.new(3) { text(pick([3, 200])) }.inject { |all, more| pick([true, false]) ? all << more : all + more } },
  tr: -> { valid.tr(list, pick(["A-Z", "_"])) },
  delete: -> { [valid.delete(list), valid.squeeze(list), valid(300).count(pick([" ", "a", "\0", list]))] },
  escape: -> { [ERB::Util.h(text), ERB::Util.u(text)] },
  small: -> { [text(2).reverse, text(2).to_i, text(2) <=> text(2), text(1).to_sym.to_s, text(2).capitalize] },
  accents: -> { (valid + "é").tr(pick(["é東", "^a-z", "a-z😀", "à-ÿ"]), pick(["e", "ö京", "A-Z"])) },
  reverse: -> { [text(30).b.reverse, (text(1) * pick([0, 3, 700])).sum, text(1).center(pick([5, 300, 900])).sum] },
  cases: -> { (valid(2) + pick([RANDOM.rand(0x80..0x52f), RANDOM.rand(0x2000..0x2190), 0x1e9e, 0xa641, 0xff21, 0x10400]).chr("UTF-8") + valid(1)).then { [it.upcase, it.downcase, it.capitalize] } },
  scanner: lambda {
    scanner = StringScanner.new(valid)
    Array.new(6) do
      found = pick([-> { scanner.scan(/(\w)(\d)?/) }, -> { scanner.skip(/[^a]+/) }, -> { scanner.check(/./m) }, -> { scanner.scan(",") }, -> { scanner.getch }]).call
      scanner << "ab" if RANDOM.rand(5) == 0
      [found, scanner.pos, scanner.matched, scanner[1], scanner.pre_match, scanner.post_match]
    end
  },
  assign: -> { ("." + text(pick([1, 9]))).tap { |line| 3.times { line.hash && line[RANDOM.rand(line.size)] = pick(["#", "#", "é"]) } }.then { [it, it.hash == it.b.force_encoding(it.encoding).hash, it.scrub.dump] } },
  fold: -> { pick(["Straße", "ÉCOLE", "ΟΔΟΣ", "ǰ", "Ÿ", "ﬁ", "İı", "Жук", "µ", "ẞ"]).downcase(:fold) },
  parse: -> { pick(["12", "007", "-3.5", "-", "ff", "1_0", "0", "", "-.5", "9" * 10, "1:"]).then { [it.to_i, it.hex, it.to_i(2), it.to_f, Integer(it, exception: false)] } },
  unescape: -> { (valid(2) + pick(["%C3%A9+", "%4", "%zz", "%ff", "&amp;lt;", "&#233;&#X1f600;&#9999999;", "&#39;&apos;"])).then { [CGI.unescape(it), CGI.unescapeURIComponent(it), CGI.unescapeHTML(it)] } },
  digest: -> { text(pick([2, 900])).then { [Digest::MD5.hexdigest(it), (Digest::SHA1.new << it).dup.update(it).hexdigest, Zlib.crc32(it, 7), [it, it].pack("m0a3")] } },
  dates: lambda {
    time = Time.at(RANDOM.rand(-2**31..2**33), 120, :millisecond, in: pick(["UTC", "+05:30", "-11:00"]))
    layout = pick(["%F", "%FT%T%:z", "%F %T.%L %Z", "%F %T %z", "%d/%b/%Y:%H:%M:%S %z", "%y%m%d %l%p", "%C%y-%j", "%A %B %e %G-%V", "%Q", "%c%n%%"])
    written = pick([time.strftime(layout), time.strftime(layout).sub(/\d/, "9"), "#{time.strftime(layout)} x", time.strftime(layout).chop])
    [Date._strptime(written, layout)&.sort, (Date._parse(time.strftime(layout)).sort if layout.start_with?("%F")), time.to_date.to_s, time.yday, time.min]
  },
  format: -> { format("#{field("s")}|#{field("d")}|#{field(".#{RANDOM.rand(5)}f")}#{pick(["", "é"])}", valid(2), integer, float) },
  named: -> { format("%<a>5s %{b} %<c>.1f", a: text(1), b: pick([:name, 4, 2.5]), c: pick([float, 3])) },
  numbers: -> { [float.to_s, integer.to_s] },
  time: lambda {
    time = Time.at(integer, RANDOM.rand(10**9), :nsec, in: pick(["UTC", "+05:30", "-00:45", "-11:00"]))
    [time.strftime(pick(["%F %T%z", "%-d %^b %e|%j %:z", "%L %6N %1N %y%%", "%c %10A %q %E", "%I:%M %p é"])), time.iso8601(pick([0, 3, 12])), time.to_s]
  }
}.freeze

CASES.each do |name, run|
  results = Array.new((ARGV[0] || 40).to_i) do
    describe(run.call)
  rescue ArgumentError, EncodingError => error
    error.class
  end
  puts ARGV[0] ? results.map { "#{name} #{it.inspect}" } : "#{name} #{Zlib.crc32(results.inspect)}"
end
