require "tmpdir"
require_relative "examples"

TESTS = %i[readable? readable_real? writable? writable_real? world_writable? executable? executable_real? grpowned? pipe? blockdev? chardev? setuid? setgid? sticky?]

Warning[:experimental] = false
Dir.mktmpdir { |folder| Dir.chdir(folder) { show_examples(binding) } }
__END__
File.write("a", "\uFEFFhé\nb\n"); File.chmod(0o4757, "a"); File.mkfifo("fifo", 0o600); Dir.mkdir("d"); File.chmod(0o1700, "d")
%w[a fifo d /dev/null absent].map { |name| (TESTS - [:grpowned?]).select { FileTest.send(it, name) } }
TESTS.map { |test| [File.send(test, "a"), File.stat("a").send(test), Pathname("a").send(test)].uniq.size }.uniq
s = File.stat("a"); [s.nlink, s.gid.class, s.ino > 0, s.blksize > 0, s.ctime.class, File.stat("/dev/null").then { [it.rdev_major, it.rdev_minor] }, s.dev_major.class]
[File.absolute_path?("/a"), File.absolute_path("~x", "/b"), File.basename(File.realdirpath("d/new")), File.chown(nil, nil, "a"), File::Constants::RDWR]
Pathname("link").make_symlink("a"); File.lutime(Time.at(1), Time.at(2), "link"); [File.lstat("link").mtime.to_i, File.lchown(nil, nil, "link"), File.unlink("link")]
path = Pathname("d/e/f"); path.mkpath; [path.relative?, path.root?, path.each_filename.to_a, Pathname("d").each_child.to_a, path.to_path, path.unlink, Pathname("/").mountpoint?]
Dir.open("d") { [it.to_path, it.each_child.to_a, it.tell.class, Dir.getwd == Dir.pwd, Dir.unlink("d/e")] }
File.open("a", "rb") { [it.set_encoding_by_bom, it.readchar, it.tell, it.ungetbyte(65), it.each_codepoint.first(2), it.binmode?, it.internal_encoding, it.to_path] }
File.open("b", "w+") { [it.syswrite("abc"), it.fsync, it.fdatasync, it.sysseek(1), it.sysread(5), it.advise(:normal), it.tty?, it.close_on_exec?, it.autoclose?] }
IO.new(IO.sysopen("a")).then { [it.set_encoding("UTF-8:UTF-16LE").gets.encoding, IO.try_convert(it).equal?(it), IO.try_convert(1), it.close_read, it.closed?] }
IO.pipe { |_, writer| loop { writer.write_nonblock("x" * 65_536) } rescue [$!.class, $!.is_a?(IO::WaitWritable)] }
[IO::EINPROGRESSWaitReadable, IO::EINPROGRESSWaitWritable].map { it.ancestors[1, 2] }
files = ARGF.class.new("a", "b"); [files.filename, files.readchar, files.tell, files.to_io.class, files.binmode?, files.argv, files.read, files.inplace_mode]
buffer = IO::Buffer.new(4); [buffer.internal?, buffer.external?, buffer.mapped?, buffer.shared?, buffer.readonly?, buffer.set_value(:U16, 0, 258), buffer.not!.get_string]
[-> { IO::Buffer.for("a").set_string("b") }, -> { buffer.locked { buffer.free } }, -> { buffer.and!(IO::Buffer.new(0)) }].map { it.call rescue $!.class }
[Process.euid == Process::Sys.geteuid, Process.gid == Process::Sys.getgid, Process::UID.eid == Process.euid, Process::GID.rid == Process.gid, Process.groups.class]
[Process.ppid > 0, Process.getpgrp == Process.getpgid(0), Process.getsid.class, Process.argv0, Process.warmup, Process.clock_getres(:TIME_BASED_CLOCK_REALTIME)]
Process.waitpid2(spawn("exit 3"))[1].then { [it.exited?, it.exitstatus, it.stopped?, it.stopsig, it.coredump?, Process.last_status == it, Process.waitall] }
[Process.times.class, Process::Tms.members, Process.times.cstime.class, Process.detach(spawn("exit 1")).then { [it.class, it.value.exitstatus] }]
[Encoding::UTF_16.ascii_compatible?, Encoding.name_list.include?("BINARY"), Encoding.default_internal, Encoding.locale_charmap]
c = Encoding::Converter.new("EUC-JP", "ISO-8859-1"); c.replacement = "!"; [c.source_encoding, c.destination_encoding, c.replacement, c.insert_output("x"), c.finish]
[Encoding::Converter.search_convpath("ISO-8859-1", "EUC-JP"), Encoding::Converter.asciicompat_encoding("UTF-16BE"), c.last_error]
"\xE3\x81a".encode("UTF-16LE") rescue $!.then { [it.class, it.source_encoding, it.destination_encoding_name, it.error_bytes, it.readagain_bytes, it.incomplete_input?] }
"é".encode("US-ASCII") rescue $!.then { [it.class, it.error_char, it.source_encoding_name, it.destination_encoding, it.message] }
[-> { "é" + "\xFF".b }, -> { "é".encode("UTF-7") }, -> { "é".encode("nope") }].map { it.call rescue $! }
