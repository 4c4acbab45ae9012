# A Dir reads all its names when it is opened or rewound.
class Dir
  class << self
    def open(path, encoding: nil)
      dir = new(path, encoding:)
      return dir unless block_given?
      begin
        yield dir
      ensure
        dir.close
      end
    end

    def entries(path, encoding: nil) = Dir.new(path, encoding:).to_a

    def children(path, encoding: nil) = Dir.new(path, encoding:).children

    def foreach(path, **options, &block)
      return Primitive.enumerator(self, :foreach, path, **options) unless block
      entries(path, **options).each(&block)
      nil
    end

    def each_child(path, **options, &block)
      return Primitive.enumerator(self, :each_child, path, **options) unless block
      children(path, **options).each(&block)
      nil
    end

    def empty?(path)
      File.stat(path).directory? && children(path).empty?
    end

    def glob(patterns, given_flags = 0, flags: given_flags, base: nil, sort: true, &block)
      raise ArgumentError, "expected true or false as sort: #{sort.inspect}" unless sort == true || sort == false
      patterns = Array.try_convert(patterns) || [patterns]
      paths = patterns.flat_map { |pattern| Primitive.glob(pattern, base || "", flags) }
      return paths unless block
      paths.each(&block)
      nil
    end

    def [](*patterns, base: nil, sort: true)
      glob(patterns.size == 1 ? patterns[0] : patterns, base:, sort:)
    end

    def chdir(path = ENV["HOME"] || ENV["LOGDIR"] || raise(ArgumentError, "HOME/LOGDIR not set"))
      path = File.path(path)
      Dir.__send__(:__check_chdir, block_given?)
      return Primitive.directory_change(path) unless block_given?
      Dir.__send__(:__within, path) { yield path }
    end

    def fchdir(fd)
      path = __path_of(fd, "fchdir")
      raise Errno::ENOTDIR, "fchdir" unless File.directory?(path)
      block_given? ? Dir.chdir(path) { yield } : Dir.chdir(path)
    end

    def for_fd(fd)
      allocate.__send__(:__adopt, fd, __path_of(fd, "fdopendir"))
    end

    private

    def __path_of(fd, call)
      File.readlink("/proc/self/fd/#{Primitive.to_long(fd)}")
    rescue Errno::ENOENT
      raise Errno::EBADF, call, cause: nil
    end

    def __check_chdir(has_block)
      return unless @_changer
      raise "conflicting chdir during another chdir block" unless @_changer == Thread.current
      warn "conflicting chdir during another chdir block", uplevel: 0 unless has_block
    end

    def __within(path)
      previous, outer = pwd, @_changer
      Primitive.directory_change(path)
      begin
        @_changer = Thread.current
        yield
      ensure
        @_changer = outer
        Primitive.directory_change(previous)
      end
    end
  end

  def initialize(path, encoding: nil)
    @_path = File.path(path)
    @_encoding = encoding && Encoding.find(encoding)
    @_names = Primitive.directory_names(@_path)
    @_location = File.absolute_path(@_path)
    @_position = 0
  end

  def path = @_path&.dup
  alias to_path path

  def inspect = "#<#{self.class}:#{@_path}>"

  def read
    name = __names[@_position] or return
    @_position += 1
    name = name.dup
    name.force_encoding(@_encoding) if @_encoding
    Encoding.default_internal ? name.encode(Encoding.default_internal) : name
  rescue EncodingError
    name
  end

  def each
    return Primitive.enumerator(self, :each) unless block_given?
    rewind if tell > 0
    while (name = read)
      yield name
    end
    self
  end

  def each_child
    return Primitive.enumerator(self, :each_child) unless block_given?
    each { |name| yield name unless name.b == "." || name.b == ".." }
  end

  def children
    names = []
    each_child { |name| names << name }
    names
  end

  def tell
    __names
    @_position
  end
  alias pos tell

  def seek(position)
    __names
    @_position = Primitive.to_long(position)
    self
  end

  def pos=(position)
    seek(position)
    position
  end

  def rewind
    __names
    @_names = Primitive.directory_names(@_location)
    seek(0)
  end

  def fileno
    __names
    (@_handle ||= File.new(@_location)).fileno
  end

  def chdir
    __names
    block_given? ? Dir.chdir(@_location) { yield } : Dir.chdir(@_location)
  end

  def close
    raise IOError, "uninitialized Dir" unless @_location
    @_names = nil
    @_handle&.close
  end

  private

  def __names = @_names || raise(IOError, @_location ? "closed directory" : "uninitialized Dir")

  def __adopt(fd, location)
    initialize(location)
    @_path = nil
    @_handle = IO.for_fd(fd)
    self
  end
end
