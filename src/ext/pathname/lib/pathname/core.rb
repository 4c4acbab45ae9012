# frozen_string_literal: true

# A core class since Ruby 4.0. It is autoloaded, so that programs which never name it do not pay for it.
class Pathname
  VERSION = "0.4.0"
  SEPARATOR_PAT = %r{/}

  class << self
    def getwd = new(Dir.getwd)
    alias pwd getwd

    def glob(*args, **options, &block)
      paths = Dir.glob(*args, **options).map { |path| new(path) }
      block ? paths.each(&block) && nil : paths
    end
  end

  def initialize(path)
    path = path.to_path if !(String === path) && path.respond_to?(:to_path)
    @path = String.try_convert(path)&.dup or raise TypeError, "Pathname.new requires a String, #to_path or #to_str"
    raise ArgumentError, "pathname contains null byte" if @path.include?("\0")
  end

  def to_s = @path.dup
  alias to_path to_s

  def inspect = "#<Pathname:#{@path}>"

  def freeze
    @path.freeze
    super
  end

  def ==(other) = Pathname === other && other.path == @path
  alias === ==
  alias eql? ==

  def hash = @path.hash

  # A directory sorts just before what it holds.
  def <=>(other) = (@path.tr("/", "\0") <=> other.path.tr("/", "\0") if Pathname === other)

  def sub(*args, **options, &block)
    return self.class.new(@path.sub(*args, **options)) unless block
    replaced = @path.sub(*args, **options) do |text|
      block.binding.eval("proc { |match| $~ = match }").call($~) if block.source_location
      yield text
    end
    self.class.new(replaced)
  end

  def sub_ext(extension) = self.class.new(@path.delete_suffix(File.extname(@path)) + extension)

  def absolute? = @path.start_with?("/")

  def relative? = !absolute?

  def root? = @path.match?(%r{\A/+\z})

  def mountpoint?
    own, above = lstat, parent.lstat
    own.dev != above.dev || own.ino == above.ino
  rescue Errno::ENOENT
    false
  end

  # With `consider_symlink`, a `..` after a name stays, since that name may be a link.
  def cleanpath(consider_symlink = false)
    kept = names.each_with_object([]) do |name, stack|
      next if name == "." || name == ".." && stack.empty? && absolute?
      name == ".." && !consider_symlink && stack.any? && stack.last != ".." ? stack.pop : stack << name
    end
    ending = consider_symlink && kept.any? && kept.last != ".." ? (names.last == "." ? "/." : @path[%r{/\z}]) : nil
    self.class.new(kept.empty? && relative? ? "." : "#{"/" if absolute?}#{kept.join("/")}#{ending}")
  end

  def +(other)
    other = Pathname.new(other) unless Pathname === other
    return Pathname.new(other.path) if other.absolute?
    base, rest = @path, other.path
    loop do
      rest = rest.sub(%r{\A(\.(/+|\z))+}, "")
      base = base.sub(%r{(?:\A|(?<=/))(\.(/+|\z))+\z}, "")
      parent, name = base.match(%r{\A(.*?)([^/]+)/*\z}m)&.captures
      break if !rest.match?(%r{\A\.\.(/|\z)}) || name == ".." || base.empty?
      base, rest = parent || base, rest.sub(%r{\A\.\./*}, "")
    end
    base = base.sub(%r{(?<=[^/])/+\z}, "")
    Pathname.new(rest.empty? ? (base.empty? ? "." : base) : base.empty? ? rest : File.join(base, rest))
  end
  alias / +

  def join(*parts) = parts.empty? ? self : self + parts.reverse.map { Pathname.new(it) }.inject { |tail, part| part + tail }

  def parent = self + ".."

  def relative_path_from(base)
    base = (Pathname === base ? base : Pathname.new(base)).cleanpath
    target = cleanpath
    raise ArgumentError, "different prefix: #{target.path[%r{\A/?}].inspect} and #{base.path.inspect}" if target.absolute? != base.absolute?
    from, to = [base, target].map { |path| path.names - ["."] }
    shared = from.zip(to).take_while { |left, right| left == right }.size
    raise ArgumentError, "base_directory has ..: #{base.path.inspect}" if from.drop(shared).include?("..")
    steps = [".."] * (from.size - shared) + to.drop(shared)
    Pathname.new(steps.empty? ? "." : steps.join("/"))
  end

  def each_filename(&block) = block ? names.each(&block) && nil : to_enum(:each_filename)

  def descend
    return to_enum(:descend) unless block_given?
    ascend.to_a.reverse_each { |path| yield path }
    nil
  end

  def ascend
    return to_enum(:ascend) unless block_given?
    yield self
    path = @path
    while (above = path[%r{\A(.*/)[^/]+/*\z}m, 1])
      yield self.class.new(path = above.sub(%r{(?<=[^/])/+\z}, ""))
    end
  end

  def children(with_directory = true)
    Dir.children(@path).map { |name| self.class.new(with_directory && @path != "." ? File.join(@path, name) : name) }
  end

  def each_child(with_directory = true, &) = children(with_directory).each(&)

  def entries = Dir.entries(@path).map { |name| self.class.new(name) }

  def each_entry(&block) = block ? entries.each(&block) && nil : to_enum(:each_entry)

  def glob(*args, **options, &block)
    paths = Dir.glob(*args, **options, base: self).map { |path| self + path }
    block ? paths.each(&block) && nil : paths
  end

  def each_line(...) = File.foreach(@path, ...)

  def opendir(&) = Dir.open(@path, &)

  def mkdir(...) = Dir.mkdir(@path, ...)

  def rmdir = Dir.rmdir(@path)

  def mkpath(mode: nil)
    descend do |path|
      next if path.directory?
      path.mkdir
      path.chmod(mode) if mode
    rescue Errno::EEXIST
      raise unless path.directory?
    end
    self
  end

  def unlink = directory? && !symlink? ? rmdir : File.unlink(@path)
  alias delete unlink

  def empty? = directory? ? Dir.empty?(@path) : File.empty?(@path)

  def split = File.split(@path).map { |part| self.class.new(part) }

  def make_link(original) = File.link(original, @path)

  def make_symlink(original) = File.symlink(original, @path)

  def fnmatch(pattern, ...) = File.fnmatch(pattern, @path, ...)
  alias fnmatch? fnmatch

  %i[read binread readlines write binwrite open sysopen rename truncate stat lstat atime birthtime ctime mtime ftype extname
     size size? zero? exist? file? directory? symlink? pipe? socket? blockdev? chardev? owned? grpowned? setuid? setgid?
     sticky? readable? readable_real? world_readable? writable? writable_real? world_writable? executable?
     executable_real?].each do |name|
    define_method(name) { |*args, **options, &block| File.public_send(name, @path, *args, **options, &block) }
  end

  %i[basename dirname expand_path realpath realdirpath readlink].each do |name|
    define_method(name) { |*args| self.class.new(File.public_send(name, @path, *args)) }
  end

  %i[chmod lchmod chown lchown utime lutime].each do |name|
    define_method(name) { |*args| File.public_send(name, *args, @path) }
  end

  protected

  attr_reader :path

  def names = @path.scan(%r{[^/]+})
end
