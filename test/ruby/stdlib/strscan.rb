require "strscan"

scanner = StringScanner.new(+"año = -42 + 0x1f;\nrest")
p scanner.scan(/\d/), scanner.check(/\p{L}+/), scanner.scan(/(?<first>.)(\w)?(?<next>.)/), scanner[:next], scanner.captures, scanner.named_captures
p scanner.pos, scanner.charpos, scanner.getch, scanner.skip(/\s*/), scanner.scan("="), scanner.match?(/^ /), scanner
p scanner.skip(" "), scanner.scan_integer, scanner.scan_until(/\+ /), scanner.pre_match, scanner.scan_integer(base: 16)
p scanner.exist?("\n"), scanner.skip_until(/$/), scanner.get_byte, scanner.bol?, scanner.unscan.peek(3), scanner.rest_size
p (scanner << "!").scan(/.*/m), scanner.eos?, scanner.matched_size, scanner.scan_byte, scanner.matched?, scanner.reset.rest
p [false, true].map { StringScanner.new("ab", fixed_anchor: it).tap(&:getch).then { |s| [s.check(/\Ab/), s.check(/(?<=a)b/)] } }
begin
  scanner.unscan
rescue StringScanner::Error => error
  puts error.message
end
