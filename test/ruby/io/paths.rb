require "tmpdir"
require "fileutils"

%w[a/b.tar.gz /a// / .profile a. a/.b.c].push("").each { p [File.dirname(it), File.basename(it), File.basename(it, ".*"), File.extname(it)] }
p File.join("a/", "/b", ["c", ""]), File.expand_path("../x/./y", "/a/b"), File.dirname("/a/b/c", 2)
p [["*.rb", ".a.rb"], ["[a-c]?", "bé"], ["[^a]", "a"], ["\\*", "*"], ["*a*a*a*a*a*a*a*a*b", "a" * 200]].map { File.fnmatch(*it) }
p File.fnmatch("**/x.{c,h}", "a/b/x.h", File::FNM_PATHNAME | File::FNM_EXTGLOB), File.fnmatch("*", "a/b", File::FNM_PATHNAME)

Dir.mktmpdir do |directory|
  Dir.chdir(directory) do
    FileUtils.mkdir_p(%w[lib/deep .hidden])
    FileUtils.touch(%w[z.rb é.txt lib/a.txt lib/deep/b.rb .hidden/c.rb])
    File.symlink("lib", "link")
    p Dir["**/*.{txt,rb}"], Dir["*.{txt,rb}"], Dir["**/"], Dir.glob("**/*.rb", File::FNM_DOTMATCH), Dir["*/*", base: "lib"], Dir["link/*"]
    p Dir.children(".").sort, Dir.empty?("lib"), File.ftype("link"), File.readlink("link"), File.identical?("link", "lib")
    File.chmod(0o640, "z.rb")
    File.utime(Time.at(0), Time.at(1_700_000_000, 250, :millisecond), "z.rb")
    stat = File.stat("z.rb")
    p stat.mode.to_s(8), stat.mtime, stat.zero?, File.world_readable?("z.rb"), File.size?("z.rb")
    [-> { Dir.mkdir("lib") }, -> { Dir.rmdir("lib") }, -> { File.rename("no", "x") }, -> { File.delete("no") }].each do |action|
      action.call
    rescue SystemCallError => error
      p error, error.errno
    end
    p Pathname("lib").children.sort, Pathname("lib").glob("**/*.rb"), Pathname("lib/a.txt").read
  end
end

samples = %w[. .. / a a/ a/b ../a ./a /a/../b a/.. a//b/.]
samples.each do |left|
  path = Pathname(left)
  puts "#{path.cleanpath} #{path.cleanpath(true)} #{path.ascend.to_a.join(",")} | #{samples.map { path + it }.join(" ")}"
end
p Pathname("/a/b/c").relative_path_from("/a/x"), Pathname("a.rb").sub_ext(".o"), Pathname("a").join("b", "/c", "d")
p SystemCallError.new("here", 2), Errno::EAGAIN.new, Errno::EWOULDBLOCK, IO::EAGAINWaitReadable.ancestors.first(3)
