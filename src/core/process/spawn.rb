module Process
  class Waiter < Thread
    def pid = self[:pid]
  end

  class << self
    def spawn(*args)
      plan = __plan(args)
      __start(plan)
    end

    def exec(*args)
      pid = __start(__plan(args))
      %w[INT TERM HUP QUIT USR1 USR2].each { |name| Signal.trap(name) { Process.kill(name, pid) } }
      Thread.list.each { |thread| thread.kill unless thread == Thread.current || thread == Thread.main }
      Primitive.exit_like(Process::Status.wait(pid))
    end

    private

    # Turns `[env,] command..., [options]` into a Hash for the `spawn` primitive.
    def __plan(args, extra_keys = [])
      options = args.empty? ? nil : Hash.try_convert(args.last)
      args = args[0...-1] if options
      env = args.empty? ? nil : Hash.try_convert(args.first)
      args = args.drop(1) if env
      raise ArgumentError, "wrong number of arguments (given 0, expected 1+)" if args.empty?

      plan = { limits: [], redirections: {} }
      plan[:program], plan[:args] = __command(args)
      options&.each { |key, value| extra_keys.include?(key) ? plan[key] = value : __option(plan, key, value) }
      plan[:env] = __environment(env, plan[:unsetenv_others])
      plan
    end

    def __text(value)
      text = Primitive.to_str(value)
      raise ArgumentError, "string contains null byte" if text.b.include?("\0")
      text
    end

    def __command(args)
      first = args[0]
      if (pair = Array.try_convert(first))
        raise ArgumentError, "wrong first argument" unless pair.size == 2
        return File.path(pair[0]), [pair[1], *args.drop(1)].map { |arg| __text(arg) }
      end
      first = __text(first.respond_to?(:to_path) ? first.to_path : first)
      return first, [first, *args.drop(1).map { |arg| __text(arg) }] if args.size > 1
      return "/bin/sh", ["sh", "-c", first] if __needs_shell?(first.b)

      words = first.b.split(" ")
      [words[0] || first, words]
    end

    def __needs_shell?(line)
      return true if line.match?(/[*?{}\[\]<>()~&|\\$;'`"\n#]|\A\s*[A-Za-z_]\w*=/)
      %w[! . : alias bg break case cd command continue do done elif else esac eval exec exit export fc fg fi for getopts
         hash if in jobs read readonly return set shift then times trap type ulimit umask unalias unset until wait
         while].include?(line[/\S+/])
    end

    def __environment(changes, starts_empty)
      env = starts_empty ? {} : ENV.to_hash.transform_keys(&:b)
      changes&.each do |name, value|
        name = __text(name)
        raise ArgumentError, "environment name contains a equal : #{name}" if name.include?("=")
        value.nil? ? env.delete(name.b) : env[name.b] = __text(value)
      end
      env.to_a
    end

    def __option(plan, key, value)
      case key
      when :chdir
        plan[key] = File.path(value)
        raise Errno::ENOENT, plan[key] unless File.exist?(plan[key])
        raise Errno::ENOTDIR, plan[key] unless File.directory?(plan[key])
      when :umask then plan[key] = Primitive.to_long(value)
      when :pgroup then plan[key] = __own_group?(value)
      when :unsetenv_others, :close_others
        raise ArgumentError, "expected true or false as #{key}: #{value.inspect}" unless [true, false, nil].include?(value)
        plan[key] = value
      when :in, :out, :err, Integer, IO, Array then __redirect(plan[:redirections], key, value)
      when :uid, :gid then raise NotImplementedError, "the #{key} option is unimplemented on this machine"
      when Symbol
        raise ArgumentError, "wrong exec option symbol: #{key}" unless key.start_with?("rlimit_")
        name = key.name.upcase
        raise ArgumentError, "wrong exec rlimit option: #{key}" unless Process.const_defined?(name)
        soft, hard = value
        plan[:limits] << [Process.const_get(name), Primitive.to_long(soft), Primitive.to_long(hard || soft)]
      else
        raise ArgumentError, "wrong exec option" unless key.respond_to?(:to_io)
        __redirect(plan[:redirections], key, value)
      end
    end

    def __own_group?(value)
      return value if !value || value == true
      group = Primitive.to_long(value)
      raise ArgumentError, "negative process group ID : #{group}" if group < 0
      return group == 0 if group == 0 || group == Process.getpgrp
      raise NotImplementedError, "joining another process group is unimplemented on this machine"
    end

    def __number(stream)
      number = Symbol === stream ? %i[in out err].index(stream) : Integer === stream ? stream : IO.try_convert(stream)&.fileno
      raise ArgumentError, "wrong exec redirect" unless number
      raise ArgumentError, "negative file descriptor" if number < 0
      raise Errno::EBADF if number > 65_535
      number
    end

    # Records, for each of the child's numbers, an IO, nil, `[:child, number]` or `[:open, path, mode, permissions]`.
    def __redirect(redirections, key, value)
      targets = (Array === key ? key : [key]).map { |stream| __number(stream) }
      source = __source(value, targets.all? { |target| target == 1 || target == 2 })
      targets.each do |target|
        raise ArgumentError, "fd #{target} specified twice" if redirections.key?(target)
        redirections[target] = source
      end
    end

    def __source(value, is_output)
      case value
      when :close then nil
      when :in, :out, :err, Integer
        number = __number(value)
        number <= 2 ? Primitive.standard_stream(number) : IO.for_fd(number, autoclose: false)
      when Symbol then raise ArgumentError, "wrong exec redirect symbol: #{value}"
      when String then [:open, value, is_output ? "w" : "r", 0o644]
      when Array then value[0] == :child ? [:child, __number(value[1])] : [:open, value[0], value[1] || "r", value[2] || 0o644]
      else
        io = IO.try_convert(value) or raise ArgumentError, "wrong exec redirect action"
        raise IOError, "closed stream" if io.closed?
        io
      end
    end

    def __start(plan)
      opened = {}.compare_by_identity
      streams = Array.new(3) { |number| Primitive.standard_stream(number) }
      Primitive.inherited_streams.each { |io| streams[io.fileno] ||= io } unless plan[:close_others]
      plan[:redirections].each do |target, source|
        source = opened[source] ||= File.new(*source.drop(1)) if Array === source && source[0] == :open
        streams[target] = source
      end
      plan[:streams] = streams.map do |source|
        streams.size.times { source = streams[source[1]] if Array === source }
        raise ArgumentError, "cyclic child fd redirection from #{source[1]}" if Array === source
        source
      end
      Primitive.spawn(plan)
    rescue SystemCallError
      Primitive.set_failed_status
      raise
    ensure
      opened.each_value(&:close)
    end
  end

  module_function

  def times = Process::Tms.new(*Primitive.processor_times)

  def waitall
    ended = []
    while (status = Process::Status.wait).pid != -1
      ended << [status.pid, status]
    end
    ended
  end

  def detach(pid)
    pid = Primitive.to_long(pid)
    waiter = Process::Waiter.start { Process::Status.wait(pid) }
    waiter[:pid] = pid
    waiter
  end
end

module Kernel
  module_function

  def spawn(*args) = Process.spawn(*args)

  def exec(*args) = Process.exec(*args)

  def system(*args)
    plan = Process.__send__(:__plan, args, [:exception])
    unless [nil, true, false].include?(plan[:exception])
      raise ArgumentError, "expected true or false as exception: #{plan[:exception].inspect}"
    end
    begin
      pid = Process.__send__(:__start, plan)
    rescue SystemCallError
      plan[:exception] ? raise : return
    end
    _, status = Process.wait2(pid)
    return status.success? == true if status.success? || !plan[:exception]

    command = plan[:args][0, 2] == %w[sh -c] ? plan[:args][2] : plan[:program]
    raise "Command failed with #{status.to_s.delete_prefix("pid #{pid} ")}: #{command}"
  end

  def `(command)
    pipe = IO.popen(Primitive.to_str(command))
    pipe.read
  ensure
    pipe&.close
  end
end
