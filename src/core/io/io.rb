class IO
  class << self
    def pipe(external = nil, internal = nil, **options)
      ends = Primitive.io_pipe(self)
      ends.each(&:binmode) if options[:binmode]
      ends[0].set_encoding(external, internal, **options) if external || internal
      return ends unless block_given?
      begin
        yield ends
      ensure
        ends.each { |side| Primitive.io_close(side) }
      end
    end

    def read(path, length = nil, offset = nil, **options)
      offset &&= Primitive.to_long(offset)
      raise ArgumentError, "negative offset #{offset} given" if offset && offset < 0
      __with_file(path, File::RDONLY, options) do |file|
        file.seek(offset) if offset && offset > 0
        file.read(length)
      end
    end

    def binread(path, length = nil, offset = nil)
      __with_file(path, "rb", {}) do |file|
        file.seek(offset) if offset
        file.read(length)
      end
    end

    def write(path, text, offset = nil, **options) = __write(path, text, offset, options, false)

    def binwrite(path, text, offset = nil, **options) = __write(path, text, offset, options, true)

    def readlines(path, *args, chomp: false, **options)
      __with_file(path, File::RDONLY, options) { |file| file.readlines(*args, chomp:) }
    end

    def foreach(path, *args, **options, &block)
      return Primitive.enumerator(self, :foreach, path, *args, **options) unless block
      raise ArgumentError, "invalid limit: 0 for foreach" if args.last == 0
      __with_file(path, File::RDONLY, options) { |file| file.each_line(*args, chomp: options[:chomp], &block) }
      nil
    end

    def popen(*args)
      options = (args.size > 1 && Hash.try_convert(args.last)) ? Hash.try_convert(args.pop) : {}
      env = args.size > 1 && Hash.try_convert(args.first) ? [args.shift] : []
      raise ArgumentError, "wrong number of arguments (given #{args.size}, expected 1..2)" unless args.size.between?(1, 2)
      pipe = __popen(env, args[0], args[1], options)
      return pipe unless block_given?
      begin
        yield pipe
      ensure
        Primitive.io_close(pipe)
      end
    end

    def copy_stream(source, destination, length = nil, offset = nil)
      length &&= Primitive.to_long(length)
      offset &&= Primitive.to_long(offset)
      input = __stream(source, :readpartial, :read) || (opened_input = File.new(source, "rb"))
      output = __stream(destination, :write) || (opened_output = File.new(destination, "wb"))
      raise ArgumentError, "cannot specify src_offset for non-IO" if offset && !(IO === input)
      Primitive.io_check_directions(input, output)
      copied = 0
      buffer = String.new
      while length.nil? || copied < length
        break unless (chunk = __next_chunk(input, [65_536, (length || Float::INFINITY) - copied].min, offset && offset + copied, buffer))
        IO === output ? Primitive.io_write_bytes(output, chunk) : output.write(chunk)
        copied += chunk.bytesize
      end
      copied
    ensure
      opened_input&.close
      opened_output&.close
    end

    private

    def __with_file(path, mode, options)
      args = options[:open_args]
      if args
        args = Primitive.to_array(args)
        file = Hash === args.last ? File.new(path, *args[0...-1], **args.last) : File.new(path, *args)
      end
      yield file ||= Primitive.io_open(path, mode, options)
    ensure
      file&.close
    end

    def __write(path, text, offset, options, binary)
      __with_file(path, File::WRONLY | File::CREAT | (offset ? 0 : File::TRUNC), options) do |file|
        file.binmode if binary
        file.seek(offset) if offset
        file.write(text)
      end
    end

    def __popen(env, command, mode, options)
      words = Array.try_convert(command)&.dup
      raise NotImplementedError, "fork() function is unimplemented on this machine" if command == "-"
      io_keys = %i[mode flags encoding external_encoding internal_encoding binmode textmode invalid undef replace newline]
      io_options, spawn_options = options.slice(*io_keys), options.except(*io_keys)
      if words
        spawn_options = words.pop.merge(spawn_options) if words.size > 1 && Hash === words.last
        env = [(env[0] || {}).merge(words.shift)] if Hash === words.first
        words[0] = [words[0], words[0]] if words.size == 1 && !(Array === words[0])
      end
      mode = String.try_convert(mode) || mode
      access = Primitive.io_access(mode, io_options)
      plan = Process.__send__(:__plan, [*env, *(words || [command]), spawn_options])
      reader, child_output = Primitive.io_pipe(self) unless access == File::WRONLY
      child_input, writer = Primitive.io_pipe(self) unless access == File::RDONLY
      plan[:redirections] = { 0 => child_input, 1 => child_output }.compact.merge(plan[:redirections])
      pid = Process.__send__(:__start, plan)
      Primitive.io_join_pipes(reader || writer, reader && writer, pid, mode, io_options)
    ensure
      [child_input, child_output, *([reader, writer] unless pid)].each { |side| side&.close }
    end

    # Nil for what names a file.
    def __stream(given, *methods)
      return given if IO === given
      return given.to_io if given.respond_to?(:to_io) && given.respond_to?(:to_path)
      given if !given.respond_to?(:to_path) && methods.any? { |name| given.respond_to?(name) }
    end

    def __next_chunk(input, size, position, buffer)
      return input.pread(size, position, buffer) if position
      buffer if input.respond_to?(:readpartial) ? input.readpartial(size, buffer) : input.read(size, buffer)
    rescue EOFError
      nil
    end
  end
end

module Kernel
  module_function

  def open(path, *args, **options, &block)
    return File.open(path, *args, **options, &block) unless path.respond_to?(:to_open)
    opened = path.to_open(*args, **options)
    return opened unless block
    begin
      yield opened
    ensure
      Primitive.io_close(opened)
    end
  end

  def readlines(...) = ARGF.readlines(...)

  def test(command, path, other = nil)
    command = Integer === command ? command.chr : command[0]
    name = { "b" => :blockdev?, "c" => :chardev?, "d" => :directory?, "e" => :exist?, "f" => :file?, "g" => :setgid?,
             "G" => :grpowned?, "k" => :sticky?, "l" => :symlink?, "o" => :owned?, "O" => :owned?, "p" => :pipe?,
             "r" => :readable?, "R" => :readable_real?, "s" => :size?, "S" => :socket?, "u" => :setuid?,
             "w" => :writable?, "W" => :writable_real?, "x" => :executable?, "X" => :executable_real?, "z" => :zero?,
             "A" => :atime, "C" => :ctime, "M" => :mtime }[command]
    return File.public_send(name, path) if name
    return File.identical?(path, other) if command == "-"
    order = %w[< = >].index(command) or raise ArgumentError, "unknown command '#{command}'"
    File.exist?(path) && File.exist?(other) && (File.mtime(path) <=> File.mtime(other)) == order - 1
  end
end
