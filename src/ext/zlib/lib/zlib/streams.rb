# frozen_string_literal: true

module Zlib
  class ZStream
    CHUNK_SIZE = 16_384
    NEED_DICTIONARY, BUFFER_ERROR = 2, -5
    ERRORS = { 2 => NeedDict, -2 => StreamError, -3 => DataError, -4 => MemError, -5 => BufError }.freeze
    private_constant :CHUNK_SIZE, :NEED_DICTIONARY, :BUFFER_ERROR, :ERRORS

    def total_in = ready.then { @total_in }
    def total_out = ready.then { @total_out }
    def adler = ready.then { @adler }
    def avail_in = ready.then { @input.bytesize }
    def avail_out = ready.then { 0 }
    def data_type = ready.then { BINARY }

    def avail_out=(_size)
      ready
    end

    def finished? = ready.then { @finished }
    alias stream_end? finished?

    def closed? = @closed
    alias ended? closed?

    def close
      reset
      @closed = true
      nil
    end
    alias end close

    def reset
      ready
      @codec&.close
      @codec = nil
      @input, @output = "".b, "".b
      @total_in = @total_out = 0
      @adler = 1
      @finished = false
      nil
    end

    def finish(&)
      run("", FINISH)
      drain(&)
    end

    def flush_next_in
      rest, @input = @input, "".b
      rest
    end

    def flush_next_out(&) = drain(&)

    private

    def ready
      raise Error, "stream is not ready" if @closed
    end

    def start(deflates, level, window_bits, mem_level, strategy)
      @settings = [deflates, level, window_bits, mem_level, strategy]
      bits = window_bits.abs & 15
      valid = (bits >= 8 || (bits == 0 && !deflates)) && window_bits.between?(-15, deflates ? 31 : 47)
      valid &&= level.between?(-1, 9) && mem_level.between?(1, 9) && strategy.between?(0, 4)
      raise StreamError, "stream error" unless valid
      @closed = false
      reset
    end

    # Gives the count of unread bytes, and the status and message of a failure.
    def step(data, flush)
      output, *outcome = (@codec ||= Codec.new(*@settings, @dictionary)).run(data, flush)
      @output << output
      @total_out += output.bytesize
      @adler = Codec.adler32(@settings.first ? data : output, @adler)
      outcome
    end

    def fail_with(status, message)
      message = { NEED_DICTIONARY => "need dictionary", BUFFER_ERROR => "buffer error" }.fetch(status, message)
      raise ERRORS.fetch(status, Error), message
    end

    def string_of(value) = String.try_convert(value) || raise(TypeError, "no implicit conversion of #{value.class} into String")

    # With a block, whole chunks go to it, and so does the last part of a finished stream.
    def drain
      return @output.slice!(0..) unless block_given?
      yield @output.slice!(0, CHUNK_SIZE) while @output.bytesize >= CHUNK_SIZE
      yield @output.slice!(0..) if @finished
      nil
    end
  end

  class Deflate < ZStream
    def self.deflate(string, level = DEFAULT_COMPRESSION, &)
      stream = new(level)
      stream.deflate(string, FINISH, &).tap { stream.close }
    end

    def initialize(level = nil, window_bits = nil, mem_level = nil, strategy = nil)
      start(true, level || DEFAULT_COMPRESSION, window_bits || MAX_WBITS, mem_level || DEF_MEM_LEVEL, strategy || DEFAULT_STRATEGY)
    end

    def initialize_copy(_other) = raise(NotImplementedError, "a deflate stream cannot be copied")

    def deflate(string, flush = NO_FLUSH, &)
      string.nil? ? run("", FINISH) : run(string_of(string), flush)
      drain(&)
    end

    def <<(string)
      string.nil? ? run("", FINISH) : run(string_of(string), NO_FLUSH)
      self
    end

    def flush(mode = SYNC_FLUSH, &) = deflate("", mode, &)

    # Takes effect only before the first byte, since the host cannot change a running stream at once.
    def params(level, strategy)
      @settings[1], @settings[4] = level || DEFAULT_COMPRESSION, strategy || DEFAULT_STRATEGY
      nil
    end

    def set_dictionary(dictionary)
      raise StreamError, "stream error" if @codec
      @dictionary = string_of(dictionary).dup
      dictionary
    end

    private

    def run(data, flush)
      ready
      return if data.empty? && (@finished || flush == NO_FLUSH)
      raise StreamError, "stream error" if @finished
      _, status, message = step(data, flush)
      fail_with(status, message) if status
      @total_in += data.bytesize
      @finished = flush == FINISH
    end
  end

  class Inflate < ZStream
    def self.inflate(string, &)
      stream = new
      stream.__send__(:run, stream.__send__(:string_of, string), FINISH)
      raise BufError, "buffer error" unless stream.finished?
      stream.finish(&).tap { stream.close }
    end

    def initialize(window_bits = nil)
      @dictionaries = {}
      start(false, DEFAULT_COMPRESSION, window_bits || MAX_WBITS, DEF_MEM_LEVEL, DEFAULT_STRATEGY)
    end

    def inflate(string, buffer: nil, &)
      raise TypeError, "buffer keyword must be a string" unless buffer.nil? || String === buffer
      if finished? && string
        @output << string_of(string).b
        return "".b
      end
      string.nil? ? run("", FINISH) : run(string_of(string), SYNC_FLUSH)
      result = drain(&)
      @output << flush_next_in if @finished
      buffer && result ? buffer.replace(result) : result
    end

    def <<(string)
      string.nil? ? run("", FINISH) : run(string_of(string), SYNC_FLUSH)
      @output << flush_next_in if @finished
      self
    end

    def add_dictionary(dictionary)
      @dictionaries[Zlib.adler32(dictionary)] = dictionary
      nil
    end

    # The host takes a dictionary only at the start, so the stream begins again from its header.
    def set_dictionary(dictionary)
      @codec&.close
      @codec = nil
      @dictionary = string_of(dictionary).dup
      @total_in = 0
      @replay, @header = @header, nil
      dictionary
    end

    def reset
      @header = @replay = nil
      super
    end

    private

    def run(data, flush)
      ready
      return @output << flush_next_in << data.b if @finished && !data.empty?
      return if @finished

      data, @replay = @replay + data.b, nil if @replay
      (@header ||= "".b) << data.b if @total_in < 6
      unread, status, message = step(data, SYNC_FLUSH)
      if status == NEED_DICTIONARY
        raise DataError, "data error" if @dictionary
        known = @dictionaries[@header.unpack1("N", offset: 2)]
        return set_dictionary(known) && run("", flush) if known
      end
      fail_with(status, message) if status
      @total_in += data.bytesize - unread
      @input << data.b.byteslice(data.bytesize - unread, unread)
      # The host reports the end of a stream only by not objecting when it is asked to finish.
      @finished = unread > 0 || step("", FINISH)[1].nil?
      fail_with(BUFFER_ERROR, nil) if flush == FINISH && !@finished && @total_in > 0
    end
  end
end
