# frozen_string_literal: true
# shareable_constant_value: experimental_everything

class BasicSocket
  Names = Socket::Names
  FAMILIES = { inet: Socket::AF_INET, inet6: Socket::AF_INET6, unix: Socket::AF_UNIX }.freeze
  # The options that Node can set. The others are only remembered.
  SWITCHES = {
    Socket::IPPROTO_TCP => { Socket::TCP_NODELAY => :nodelay },
    Socket::SOL_SOCKET => { Socket::SO_KEEPALIVE => :keepalive, Socket::SO_BROADCAST => :broadcast, Socket::SO_LINGER => :reset },
    Socket::IPPROTO_IPV6 => { Socket::IPV6_V6ONLY => :ipv6only },
  }.freeze
  private_constant :Names, :FAMILIES, :SWITCHES

  class << self
    def do_not_reverse_lookup = !BasicSocket.instance_variable_get(:@reverse_lookup)

    def do_not_reverse_lookup=(skips)
      BasicSocket.instance_variable_set(:@reverse_lookup, !skips)
    end

    def for_fd(fd) = allocate.__send__(:__adopt, fd)
  end

  def do_not_reverse_lookup = @skips_lookup.nil? ? BasicSocket.do_not_reverse_lookup : @skips_lookup

  def do_not_reverse_lookup=(skips)
    @skips_lookup = skips ? true : false
  end

  def local_address = __addrinfo(*__address(:local))

  def remote_address = __addrinfo(*__address(:peer))

  def getsockname = local_address.to_sockaddr

  def getpeername = remote_address.to_sockaddr

  def connect_address
    host, port = __address(:local)
    raise SocketError, "unbound #{__family == :unix ? "Unix" : __family == :inet ? "IP" : "IPv6"} socket" if __family == :unix ? host.empty? : port == 0
    __addrinfo({ "0.0.0.0" => "127.0.0.1", "::" => "::1" }.fetch(host, host), port)
  end

  def shutdown(how = Socket::SHUT_RDWR)
    how = Names.constant(how, %w[SHUT], "how argument")
    raise ArgumentError, "'how' should be either :SHUT_RD, :SHUT_WR, :SHUT_RDWR" unless how.between?(0, 2)
    __shutdown(how != Socket::SHUT_WR, how != Socket::SHUT_RD)
  end

  def close_read = __close_half(:read)

  def close_write = __close_half(:write)

  def setsockopt(*args)
    raise TypeError, "wrong argument type #{args[0].class} (expected Socket::Option)" if args.size == 1 && !(Socket::Option === args[0])
    raise ArgumentError, "wrong number of arguments (given #{args.size}, expected 3)" unless args.size == 1 || args.size == 3
    level, name, value = args.size == 1 ? [args[0].level, args[0].optname, args[0].data] : args
    name = Names.option(level = Names.level(level), name)
    value = true == value ? 1 : false == value ? 0 : Integer === value ? value : Names.string(value).b
    switch = SWITCHES[level]&.[](name)
    raise Errno::EINVAL, "setsockopt(2)" if (Integer === value ? 4 : value.bytesize) < (switch == :reset ? 8 : 4)
    __family # The socket must be open.
    __switch(switch, Integer === value ? value != 0 : switch == :reset ? value.unpack("i2") == [1, 0] : value.unpack1("i") != 0) if switch
    ((@options ||= {})[level] ||= {})[name] = value
    0
  end

  def getsockopt(level, name)
    level = Names.level(level)
    name = Names.option(level, name)
    raise Errno::ENOPROTOOPT, "getsockopt(2)" if name < 0
    value = @options&.dig(level, name) || __default_option(level, name)
    Socket::Option.new(__domain, level, name, String === value ? value : Array(value).pack("i*"))
  end

  def send(message, flags = 0, destination = nil)
    message = Names.string(message)
    raise Errno::EOPNOTSUPP, "send(2)" if Names.integer(flags).anybits?(Socket::MSG_OOB)
    return syswrite(message) unless __datagram?
    return __send_datagram(message, nil, 0, "send(2)") unless destination
    __send_datagram(message, *Addrinfo.__from(destination).__parts, "sendto(2)")
  end

  def sendmsg(message, flags = 0, destination = nil, *controls)
    raise NotImplementedError, "ancillary data is unimplemented on this machine" unless controls.empty?
    __datagram? ? BasicSocket.instance_method(:send).bind_call(self, message, flags || 0, destination) : write(message)
  end

  def sendmsg_nonblock(message, flags = 0, destination = nil, *controls, exception: true)
    __datagram? || !controls.empty? ? sendmsg(message, flags, destination, *controls) : write_nonblock(message, exception:)
  end

  def recv(length, flags = 0, buffer = nil) = __message(length, flags, buffer, :wait) { |data| data }

  def recv_nonblock(length, flags = 0, buffer = nil, exception: true) = __message(length, flags, buffer, exception) { |data| data }

  def recvmsg(length = nil, flags = 0, _control_length = nil, scm_rights: false) = __recvmsg(length, flags, :wait)

  def recvmsg_nonblock(length = nil, flags = 0, _control_length = nil, scm_rights: false, exception: true) = __recvmsg(length, flags, exception)

  private

  def __create(family, type)
    name = FAMILIES.key(family) or raise Errno::EAFNOSUPPORT, "socket(2)"
    datagram = type == Socket::SOCK_DGRAM && name != :unix
    raise Errno::EPROTONOSUPPORT, "socket(2)" unless datagram || type == Socket::SOCK_STREAM
    @skips_lookup = BasicSocket.do_not_reverse_lookup
    __open(name, datagram)
  end

  def __or_close
    yield
    finished = self
  ensure
    close unless finished
  end

  def __domain = FAMILIES[__family]

  def __type = __datagram? ? Socket::SOCK_DGRAM : Socket::SOCK_STREAM

  def __addrinfo(host, port) = Addrinfo.__at(host.dup.force_encoding(__family == :unix ? "filesystem" : Encoding::US_ASCII), port, __type, 0, __domain)

  def __default_option(level, name)
    return [0] unless level == Socket::SOL_SOCKET
    case name
    when Socket::SO_TYPE then [__type]
    when Socket::SO_ERROR then [__error]
    when Socket::SO_LINGER then [0, 0]
    when Socket::SO_RCVBUF, Socket::SO_SNDBUF then raise Errno::ENOPROTOOPT, "getsockopt(2)"
    else [0]
    end
  end

  def __close_half(direction)
    begin
      __shutdown(direction == :read, direction == :write)
    rescue Errno::ENOTCONN
      # There is nobody to tell.
    end
    close unless __disable(direction)
  end

  def __connect_fully(address, call, timeout = nil)
    while (state = __connect(*address.__parts, call)) == :pending
      wait_writable(timeout) or raise IO::TimeoutError, "user specified timeout for #{address.inspect_sockaddr}"
    end
    state == :already ? raise(Errno::EISCONN, call) : 0
  end

  def __would_block(call, raises) = raises ? raise(IO::EAGAINWaitReadable, "#{call} would block") : :wait_readable

  # Yields the data and any sender. `mode` is :wait, or else whether having to wait raises.
  def __message(length, flags, buffer, mode)
    flags = Names.integer(flags || 0)
    raise Errno::EINVAL, "recvfrom(2)" if flags.anybits?(Socket::MSG_OOB)
    raise ArgumentError, "negative string size (or size too big)" if (length = Names.integer(length)) < 0
    data, host, port = __receive(length, flags.anybits?(Socket::MSG_PEEK), mode == :wait && flags.nobits?(Socket::MSG_DONTWAIT))
    return __would_block("recvfrom(2)", mode) unless data
    return if data.empty? && length > 0 && !host
    data << read(length - data.bytesize).to_s if flags.anybits?(Socket::MSG_WAITALL) && !host
    yield buffer ? buffer.replace(data.force_encoding(buffer.encoding)) : data, host && __addrinfo(host, port)
  end

  def __no_sender = Addrinfo.new("", nil, __type)

  def __recvmsg(length, flags, mode) = __message(length || 65_536, flags, nil, mode) { |data, sender| [data, sender || __no_sender, 0] }

  def __accept_nonblock(klass, raises)
    client = __accept(klass, false) or return __would_block("accept(2)", raises)
    block_given? ? yield(client) : client
  end

  def __sysaccept(klass)
    client = __accept(klass, true)
    client.autoclose = false
    client
  end
end
