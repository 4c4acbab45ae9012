# Cleans a messy address book: parses quoted records, normalises names and phones, and keys them by Soundex.
require "strscan"
require "zlib"
SCALE = (ARGV[0] || 1).to_f
PASSES = (40 * SCALE).ceil
FIRST = %w[anna BJÖRN Chloé dmitri Émile fatima george HANA].freeze
LAST = %w[mcdonald Müller o'brien SMITH smyth van-dyke Núñez robertson].freeze
PHONE = /\A(?:\+1[\s.-]?)?\(?(?<area>\d{3})\)?[\s.-]?(?<exchange>\d{3})[\s.-]?(?<line>\d{4})(?:\s*(?:x|ext\.?)\s*(?<extension>\d+))?\z/i
EMAIL = /\A[\w.+-]+@(?:[a-z\d-]+\.)+[a-z]{2,}\z/

def fields(record)
  scanner = StringScanner.new(record)
  values = []
  until scanner.eos?
    values << (scanner.scan(/"((?:[^"]|"")*)"/) ? scanner[1].gsub('""', '"') : scanner.scan(/[^,]*/)).strip
    scanner.skip(/,/)
  end
  values
end

def proper_name(raw)
  name = raw.include?(",") ? raw.split(/\s*,\s*/).reverse.join(" ") : raw
  name.gsub(/\p{L}+/, &:capitalize).sub(/\bMc(\p{Ll})/) { "Mc#{Regexp.last_match(1).upcase}" }
end

def soundex(word)
  letters = word.upcase.tr("ÉÖÜÚÑ", "EOUUN").delete("^A-Z")
  codes = letters.tr("AEIOUYHWBFPVCGJKQSXZDTLMNR", "00000000111122222222334556").squeeze
  (letters[0] + codes[1..].delete("0")).ljust(4, "0")[0, 4]
end

def phone(raw)
  match = PHONE.match(raw) or return "unknown"
  ["(#{match[:area]}) #{match[:exchange]}-#{match[:line]}", match[:extension]].compact.join(" x")
end

def email(raw)
  address = (raw[/<(.+)>/, 1] || raw).downcase
  return "invalid" unless address.match?(EMAIL)
  user, _, domain = address.partition("@")
  "#{user.sub(/\+.*/, '').delete('.')}@#{domain}"
end

rng = Random.new(23)
book = Array.new(2_500) do |n|
  first, last = FIRST.sample(random: rng), LAST.sample(random: rng)
  name = n.even? ? %("#{last}, #{first}") : " #{first} #{last}"
  number = ["+1 %d-%d-%d", "(%d) %d %d ext. 12", "%d.%d.%d", "%d/%d/%d"].sample(random: rng) % [rng.rand(200..999), 555, rng.rand(1000..9999)]
  mail = "#{first}.#{n}#{'+shop' if n % 5 == 0}@Example.test"
  [name, number, n % 3 == 0 ? %("""#{first}"" <#{mail}>") : mail].join(",")
end.join("\n")

crc = 0
PASSES.times do
  book.each_line(chomp: true) do |record|
    name, number, mail = fields(record)
    name = proper_name(name)
    crc = Zlib.crc32("#{soundex(name.split.last)}|#{name}|#{phone(number)}|#{email(mail)}", crc)
  end
end
puts "records #{PASSES * 2_500} crc #{crc}"
