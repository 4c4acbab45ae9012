# `@_file` is the input that was opened last, and `@_reading` says whether there may be more in it.
class ArgumentFiles
  def initialize(*argv)
    @_argv = argv
    @_lineno = 0
  end

  def argv = @_argv

  def lineno = @_lineno

  def lineno=(number)
    $. = @_lineno = Primitive.to_long(number)
  end

  def to_s = +"ARGF"
  alias inspect to_s

  def file
    __advance
    @_file
  end

  def filename
    __advance
    @_filename
  end
  alias path filename

  def to_io = file.to_io

  def fileno = __current("").fileno
  alias to_i fileno

  def pos = __current(" to tell").pos
  alias tell pos

  def pos=(position)
    __current(" to set position").pos = position
  end

  def seek(*args) = __current(" to seek").seek(*args)

  def rewind
    input = __current(" to rewind")
    @_lineno -= input.lineno
    input.rewind
  end

  def eof?
    __advance
    @_file.eof?
  end
  alias eof eof?

  def closed? = file.closed?

  def skip
    __finish if @_reading
    self
  end

  def close
    __advance
    __finish
    @_lineno = 0 if @_argv.empty?
    self
  end

  def binmode
    @_binary = true
    @_file.binmode if @_reading
    self
  end

  def binmode? = @_binary == true

  def external_encoding = @_encodings ? @_encodings[0] : Encoding.default_external

  def internal_encoding = @_encodings ? @_encodings[1] : Encoding.default_internal

  def set_encoding(...)
    input = __current(" to set encoding").set_encoding(...)
    @_encodings = [input.external_encoding, input.internal_encoding]
    self
  end

  def inplace_mode = @_suffix

  def inplace_mode=(suffix)
    @_suffix = suffix ? Primitive.to_str(suffix).dup.freeze : nil
  end

  def read(length = nil, buffer = nil)
    length &&= Primitive.to_long(length)
    result = buffer && Primitive.to_str(buffer).clear
    while __advance
      part = @_file.read(length)
      result = result ? result << part : part if part
      break if @_uses_stdin || length && part && (length -= part.bytesize) == 0
      __finish
    end
    result
  end

  def readpartial(length, buffer = nil)
    __read_part(buffer, true) { |input| input.readpartial(length, buffer) }
  end

  def read_nonblock(length, buffer = nil, exception: true)
    __read_part(buffer, exception) { |input| input.read_nonblock(length, buffer, exception:) }
  end

  def getc = __next { |input| input.getc }

  def getbyte = __next { |input| input.getbyte }

  def readchar = getc || raise(EOFError, "end of file reached")

  def readbyte = getbyte || raise(EOFError, "end of file reached")

  def readlines(*args, **options)
    lines = []
    each_line(*args, **options) { |line| lines << line }
    lines
  end
  alias to_a readlines

  def each_line(*args, **options)
    return Primitive.enumerator(self, :each_line, *args, **options) unless block_given?
    while (line = __gets(*args, **options))
      yield line
    end
    self
  end
  alias each each_line

  def each_byte
    return Primitive.enumerator(self, :each_byte) unless block_given?
    while (byte = getbyte)
      yield byte
    end
    self
  end

  def each_char
    return Primitive.enumerator(self, :each_char) unless block_given?
    while (char = getc)
      yield char
    end
    self
  end

  def each_codepoint
    return Primitive.enumerator(self, :each_codepoint) unless block_given?
    each_char { |char| yield char.ord }
  end

  def to_write_io = @_output || raise(IOError, "not opened for writing")

  def write(*args) = to_write_io.write(*args)

  private

  def __gets(*args, **options)
    line = __next { |input| input.gets(*args, **options) }
    $. = @_lineno += 1 if line
    line
  end

  def __next
    while __advance
      item = yield @_file
      return item if item || @_uses_stdin
      __finish
    end
  end

  def __read_part(buffer, raises)
    Primitive.to_str(buffer).clear if buffer
    if __advance
      begin
        part = yield @_file
        return part if part
      rescue EOFError
        # The next file may have more.
      end
      __finish
      return buffer || +"" unless @_argv.empty?
    end
    raise EOFError, "end of file reached" if raises
  end

  def __current(purpose)
    __advance ? @_file : raise(ArgumentError, "no stream#{purpose}")
  end

  # Opens the next input if the last has ended. False when there is none.
  def __advance
    @_uses_stdin = @_argv.empty? if !@_file || @_uses_stdin
    if @_uses_stdin
      @_file, @_filename = $stdin, "-"
      @_file.binmode if @_binary
      return true
    end
    return true if @_reading
    return false if @_argv.empty?

    @_filename = File.path(@_argv.shift)
    @_file = @_filename == "-" ? $stdin : __open(@_filename)
    @_reading = true
  end

  def __open(path)
    input = File.new(path, "r")
    input.binmode if @_binary
    input.set_encoding(*@_encodings) if @_encodings
    return input unless @_suffix

    @_suffix.empty? ? File.unlink(path) : File.rename(path, path + @_suffix)
    $stdout = @_output = File.new(path, "w", input.stat.mode)
    input
  end

  def __finish
    @_reading = false
    @_file.close unless @_file.equal?($stdin)
    return unless @_output

    $stdout = STDOUT if $stdout.equal?(@_output)
    @_output.close
    @_output = nil
  end
end
