require "rubygems/package"
require "stringio"

archive = StringIO.new("".b)
Gem::Package::TarWriter.new(archive) do |tar|
  tar.mkdir("docs", 0o755)
  tar.add_file("docs/a.txt", 0o644) { it.write("hello") }
end
archive.rewind
Gem::Package::TarReader.new(archive).each { p [it.full_name, it.file? && it.read, it.header.mtime] }

class Old
  extend Gem::Deprecate

  def before = :done
  deprecate :before, :after, 2099, 1
end
$stderr = StringIO.new
p Old.new.before, $stderr.string[/called from .*/].end_with?(":#{__LINE__}.")
p Gem::Dependency.new("a", "~> 1.2").match?("a", "1.9"), Gem::Platform.new("arm64-darwin-23").to_a
