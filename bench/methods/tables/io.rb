require "stringio"
require "tempfile"

module Inputs
  def text(n) = words(n).map { |word| "#{word} and more\n" }.join
  def sink = File.open(File::NULL, "w")
  def file(n) = Tempfile.create(anonymous: true).tap { |file| file.write(text(n)) }
  def stored(n) = Tempfile.new.tap { |file| file.write(text(n)) }.tap(&:close)
end
__END__
IO#puts               words.each { |word| sink.puts word }.size
IO#puts Array         sink.puts numbers
IO#print              words.each { |word| sink.print word, n }.size
IO#write              sink.write(text)
IO#printf             numbers.each { |number| sink.printf("%5d\n", number) }.size
IO#gets               file.rewind; nil while file.gets
IO#each_line          file.rewind; count = 0; file.each_line(chomp: true) { count += 1 }; count
IO#getc               file.rewind; nil while file.getc
IO#read length        file.rewind; nil while file.read(16)
File.read             File.read(stored.path).size
File.readlines        File.readlines(stored.path).size
StringIO#<<           out = StringIO.new; words.each { |word| out << word }; out.string
StringIO#puts         out = StringIO.new; words.each { |word| out.puts word }; out.string
StringIO#gets         input = StringIO.new(text); nil while input.gets
StringIO#getc         input = StringIO.new(text); nil while input.getc
StringIO#read         input = StringIO.new(text); nil while input.read(16)
