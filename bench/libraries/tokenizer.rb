# Measures two lexers for a small language: one on StringScanner, and one that looks at each character.
require "strscan"

SCALE = (ARGV[0] || 1).to_f
PASSES = (70 * SCALE).ceil
MOD = 1_000_000_007
KEYWORDS = %w[let fn if else return while].to_h { |word| [word, word.to_sym] }.freeze
ESCAPES = { "\\n" => "\n", "\\t" => "\t", "\\\"" => "\"", "\\\\" => "\\" }.freeze

Token = Struct.new(:kind, :value, :line)

def source(greeting)
  Array.new(150) { |n| <<~CODE }.join
    // Step #{n}: #{greeting}
    fn step_#{n}(count, rate) {
      let total = count * #{n}.25 + (rate - #{n * 17});
      if total >= 1000 { return "#{greeting}\\n\\"big\\""; } else { log("small", total); }
      while count != 0 { count = count - 1; }
    }
  CODE
end

def scan_tokens(text)
  scanner = StringScanner.new(text)
  tokens = []
  line = 1
  until scanner.eos?
    if scanner.skip(/[ \t]+/) || scanner.skip(%r{//.*}) then next
    elsif scanner.skip(/\n/) then line += 1
    elsif scanner.scan(/\d+\.\d+/) then tokens << Token.new(:float, scanner.matched.to_f, line)
    elsif (digits = scanner.scan(/\d+/)) then tokens << Token.new(:integer, digits.to_i, line)
    elsif (word = scanner.scan(/[[:alpha:]_]\w*\b/)) then tokens << Token.new(KEYWORDS[word] || :name, word, line)
    elsif scanner.scan(/"((?:[^"\\]|\\.)*)"/) then tokens << Token.new(:string, scanner[1].gsub(/\\./, ESCAPES), line)
    elsif (operator = scanner.scan(/[<>=!]=|[-+*\/=<>]/)) then tokens << Token.new(:operator, operator.to_sym, line)
    else tokens << Token.new(:punctuation, scanner.getch, line)
    end
  end
  tokens
end

def split_words(text)
  words = []
  index = 0
  while index < text.length
    char = text[index]
    case char
    when " ", "\n" then index += 1
    when "a".."z", "_", "0".."9"
      word = +""
      while (char = text[index]) && char.match?(/\w/)
        word << char
        index += 1
      end
      words << word
    else
      words << char
      index += 1
    end
  end
  words
end

sources = [source("hello there"), source("grüß dich ☕")]
checksum = 0
PASSES.times do
  sources.each do |text|
    tokens = scan_tokens(text)
    checksum = (checksum * 31 + tokens.size + tokens.last.line + tokens.sum { |token| token.value.to_s.size }) % MOD
  end
  checksum = (checksum * 31 + split_words(sources[0]).sum(&:size)) % MOD
end

puts "checksum #{checksum}"
