# frozen_string_literal: true

module Zlib
  # The framing of RFC 1952, around a raw deflate stream.
  class GzipFile
    class Error < Zlib::Error
      attr_reader :input
    end

    class NoFooter < Error; end
    class CRCError < Error; end
    class LengthError < Error; end

    HAS_HEADER_CRC, HAS_EXTRA, HAS_NAME, HAS_COMMENT = 2, 4, 8, 16
    private_constant :HAS_HEADER_CRC, :HAS_EXTRA, :HAS_NAME, :HAS_COMMENT

    def self.wrap(*arguments, **options)
      file = new(*arguments, **options)
      return file unless block_given?
      begin
        yield file
      ensure
        file.close unless file.closed?
      end
    end

    attr_accessor :sync

    def to_io = check_open.then { @io }
    def crc = check_open.then { @crc }
    def level = check_open.then { @level }
    def os_code = check_open.then { @os_code }
    def mtime = check_open.then { Time.at(@mtime || 0) }
    def orig_name = check_open.then { @orig_name&.dup }
    def comment = check_open.then { @comment&.dup }
    def external_encoding = @external
    def total_in = @stream.total_in
    def total_out = @stream.total_out
    def closed? = @io.nil?

    def close
      return if closed?

      io = finish
      io.close if io.respond_to?(:close)
      io
    end

    def finish
      io = to_io
      begin
        conclude
      ensure
        @io = nil
        @stream.close
      end
      io
    end

    private

    def attach(io, stream, external_encoding: nil, internal_encoding: nil, encoding: nil, **)
      @io, @stream, @crc, @sync = io, stream, 0, false
      external_encoding, internal_encoding = encoding.to_s.split(":") if encoding
      @external = external_encoding ? Encoding.find(external_encoding) : Encoding.default_external
      @internal = internal_encoding && Encoding.find(internal_encoding)
      define_singleton_method(:path) { io.path } if io.respond_to?(:path)
    end

    def check_open
      raise Error, "closed gzip stream" if closed?
    end
  end

  class GzipWriter < GzipFile
    def self.open(path, level = nil, strategy = nil, **, &) = wrap(File.open(path, "wb"), level, strategy, **, &)

    def initialize(io, level = nil, strategy = nil, **options)
      @level, @os_code = level || DEFAULT_COMPRESSION, OS_CODE
      attach(io, Deflate.new(level, -MAX_WBITS, DEF_MEM_LEVEL, strategy), **options)
    end

    def mtime=(time)
      @mtime = Integer(header_field(time))
    end

    def orig_name=(name)
      @orig_name = header_field(name.to_str[/\A[^\0]*/])
    end

    def comment=(text)
      @comment = header_field(text.to_str[/\A[^\0]*/])
    end

    def pos = total_in
    alias tell pos

    def write(*values)
      values.sum do |value|
        data = value.to_s
        data = data.encode(@external) if @internal
        @crc = Zlib.crc32(data, crc)
        emit(@stream.deflate(data, @sync ? SYNC_FLUSH : NO_FLUSH))
        data.bytesize
      end
    end

    def <<(value) = write(value).then { self }
    def printf(...) = write(sprintf(...)).then { nil }
    %i[print puts putc].each do |name|
      define_method(name) do |*values|
        buffer = StringIO.new("".b)
        buffer.public_send(name, *values).tap { write(buffer.string) }
      end
    end

    def flush(mode = SYNC_FLUSH)
      check_open
      emit(@stream.flush(mode))
      @io.flush if @io.respond_to?(:flush)
      self
    end

    private

    def header_field(value)
      check_open
      raise GzipFile::Error, "header is already written" if @header_written
      value
    end

    def header
      flags = (@orig_name ? HAS_NAME : 0) | (@comment ? HAS_COMMENT : 0)
      effort = { BEST_SPEED => 4, BEST_COMPRESSION => 2 }.fetch(@level, 0)
      fields = [0x1f, 0x8b, 8, flags, @mtime ||= Time.now.to_i, effort, @os_code, *@orig_name, *@comment]
      fields.pack("C4VCC#{"Z*" * (fields.size - 7)}")
    end

    def emit(bytes)
      bytes = header << bytes unless @header_written
      @header_written = true
      @io.write(bytes) unless bytes.empty?
    end

    def conclude = emit(@stream.finish << [@crc, total_in].pack("VV"))
  end

  class GzipReader < GzipFile
    include Enumerable

    READ_SIZE = 16_384
    private_constant :READ_SIZE

    def self.open(path, **, &) = wrap(File.open(path, "rb"), **, &)

    def self.zcat(io, options = {}, &block)
      text = nil
      loop do
        reader = new(io, **options)
        block ? reader.each(&block) : (text = text ? text << reader.read : reader.read)
        io.pos -= reader.unused&.bytesize || 0
        reader.finish
        return text if io.eof?
      end
    end

    attr_accessor :lineno

    def initialize(io, options = {})
      attach(io, Inflate.new(-MAX_WBITS), **options)
      start
    end

    def pos = check_open.then { total_out - @buffer.bytesize }
    alias tell pos

    def eof? = !fill(1)
    alias eof eof?

    def unused = (@raw.dup if check_open.then { @stream.finished? && eof? && !@raw.empty? })

    def rewind
      @io.seek(-@fetched, IO::SEEK_CUR)
      @stream.reset
      start
    end

    def read(length = nil, outbuf = nil)
      raise ArgumentError, "negative length #{length} given" if length&.negative?
      available = fill(length || Float::INFINITY) || !@buffer.empty?
      data = length ? (consume(length) if available) : decode(consume(@buffer.bytesize))
      check_footer if length.nil?
      outbuf && data ? outbuf.replace(data) : data.tap { outbuf&.clear }
    end

    def readpartial(length, outbuf = nil)
      raise EOFError, "end of file reached" if length > 0 && eof?
      read([length, @buffer.bytesize].min, outbuf)
    end

    def getbyte = read(1)&.getbyte(0)

    def getc
      fill(4)
      decode(consume(@buffer.byteslice(0, 4).force_encoding(@external).chr.bytesize)) unless eof?
    end

    def gets(separator = $/, limit = nil, chomp: false)
      separator, limit = $/, separator if Numeric === separator
      return decode("".b) if limit == 0
      paragraph = separator == ""
      separator = paragraph ? "\n\n" : separator&.b
      skip_line_breaks if paragraph
      return if eof?
      line = consume(line_length(separator, limit&.positive? ? limit : Float::INFINITY))
      skip_line_breaks if paragraph
      @lineno += 1
      decode(chomp && separator ? line.chomp(separator) : line)
    end

    def readbyte = getbyte || raise(EOFError, "end of file reached")
    def readchar = getc || raise(EOFError, "end of file reached")
    def readline(...) = gets(...) || raise(EOFError, "end of file reached")
    def readlines(...) = each(...).to_a

    def each(*arguments, **options)
      return to_enum(:each, *arguments, **options) unless block_given?
      while (line = gets(*arguments, **options))
        yield line
      end
      self
    end
    alias each_line each

    def each_byte
      return to_enum(:each_byte) unless block_given?
      yield getbyte until eof?
    end

    def each_char
      return to_enum(:each_char) unless block_given?
      yield getc until eof?
    end

    def ungetbyte(byte) = ungetc([byte].pack("C"))

    def ungetc(text)
      return ungetbyte(text) if Integer === text
      check_open
      @buffer.prepend((String.new << text).b)
      nil
    end

    private

    def start
      @raw, @buffer, @footer_checked = "".b, "".b, false
      @fetched = @crc = 0
      magic, method, flags, @mtime, effort, @os_code = raw(10)&.unpack("nCCVCC")
      raise GzipFile::Error, "not in gzip format" unless magic == 0x1f8b
      raise GzipFile::Error, "unsupported compression method" unless method == 8
      @level = { 4 => BEST_SPEED, 2 => BEST_COMPRESSION }.fetch(effort, 6)
      header_bytes(header_bytes(2).unpack1("v")) if flags.anybits?(HAS_EXTRA)
      @orig_name = header_text if flags.anybits?(HAS_NAME)
      @comment = header_text if flags.anybits?(HAS_COMMENT)
      header_bytes(2) if flags.anybits?(HAS_HEADER_CRC)
      @lineno = 0
    end

    def header_bytes(count) = raw(count) || raise(GzipFile::Error, "not in gzip format")

    def header_text
      text = "".b
      text << header_bytes(1) until text.end_with?("\0")
      text.chop
    end

    def fetch
      data = @io.respond_to?(:readpartial) ? @io.readpartial(READ_SIZE) : @io.read(READ_SIZE)
      return false if data.nil?
      @fetched += data.bytesize
      @raw << data.b
    rescue EOFError
      false
    end

    def raw(count)
      nil while @raw.bytesize < count && fetch
      @raw.slice!(0, count) if @raw.bytesize >= count
    end

    # Whether `count` bytes are ready.
    def fill(count)
      check_open
      until @buffer.bytesize >= count || @stream.finished?
        raise GzipFile::Error, "unexpected end of file" if @raw.empty? && !fetch
        data = @stream.inflate(@raw)
        @raw = @stream.flush_next_out
        @crc = Zlib.crc32(data, @crc)
        @buffer << data
      end
      check_footer if @buffer.empty?
      @buffer.bytesize >= count
    end

    def consume(count) = @buffer.slice!(0, count)
    def decode(bytes) = @internal ? bytes.encode(@internal, @external) : bytes.force_encoding(@external)
    def skip_line_breaks = (consume(1) while fill(1) && @buffer.start_with?("\n"))

    def line_length(separator, limit)
      searched = 0
      until separator && (found = @buffer.index(separator, searched))
        searched = [@buffer.bytesize - separator.bytesize, 0].max if separator
        break if @buffer.bytesize >= limit || !fill(@buffer.bytesize + 1)
      end
      length = found ? found + separator.bytesize : @buffer.bytesize
      return length if length <= limit
      fill(limit + 3)
      (limit..limit + 3).find { |size| @buffer.byteslice(0, size).force_encoding(@external)[-1].valid_encoding? } || limit
    end

    def check_footer
      return if @footer_checked || !@stream.finished?
      @footer_checked = true
      expected, size = (raw(8) or raise NoFooter, "footer is not found").unpack("VV")
      raise CRCError, "invalid compressed data -- crc error" unless expected == @crc
      raise LengthError, "invalid compressed data -- length error" unless size == total_out & 0xffffffff
    end

    def conclude = (check_footer if @buffer.empty?)
  end
end
