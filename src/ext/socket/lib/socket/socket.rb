# frozen_string_literal: true

class Socket
  class << self
    def sockaddr_in(port, host) = Addrinfo.getaddrinfo(host, port || 0, nil, :STREAM).then { it.find(&:ipv4?) || it[0] }.to_sockaddr
    alias pack_sockaddr_in sockaddr_in

    def sockaddr_un(path) = Addrinfo.unix(path).to_sockaddr
    alias pack_sockaddr_un sockaddr_un

    def unpack_sockaddr_in(packed)
      address = Addrinfo.__from(packed)
      address.ip? ? address.ip_unpack.reverse : raise(ArgumentError, "not an AF_INET/AF_INET6 sockaddr")
    end

    def unpack_sockaddr_un(packed)
      address = Addrinfo.__from(packed)
      address.unix? ? address.unix_path : raise(ArgumentError, "not an AF_UNIX sockaddr")
    end

    def getaddrinfo(host, service, family = nil, socktype = nil, protocol = nil, flags = nil, reverse_lookup = nil)
      Addrinfo.getaddrinfo(host, service, family, socktype, protocol, flags).map do |address|
        [*__describe(address, reverse_lookup, do_not_reverse_lookup), address.afamily, address.socktype, address.protocol]
      end
    end

    def getnameinfo(given, flags = 0)
      flags ||= 0
      address = Array === given ? Addrinfo.getaddrinfo(given[3] || given[2], given[1], given[0])[0] : Addrinfo.__from(given)
      raise Names.failure(EAI_FAMILY, "getnameinfo") unless address.ip?
      host, port = address.ip_unpack
      [(__name_of(host) if flags.nobits?(NI_NUMERICHOST)) || host,
       (Names.service_name(port, flags.anybits?(NI_DGRAM) ? "udp" : "tcp") if flags.nobits?(NI_NUMERICSERV)) || port.to_s]
    end

    def getservbyname(name, protocol = "tcp")
      Names.service_port(name, protocol || "tcp") || Integer(name, exception: false) or raise SocketError, "no such service #{name}/#{protocol}"
    end

    def getservbyport(port, protocol = "tcp")
      Names.service_name(port, protocol || "tcp") or raise SocketError, "no such service for port #{port}/#{protocol}"
    end

    def ip_address_list = __local_addresses.map { |_, address| Addrinfo.__at(address, 0) }

    def getifaddrs = __local_addresses.map { Ifaddr.__send__(:new, *it) }

    def pair(domain = :UNIX, type = :STREAM, _protocol = 0, &block)
      raise Errno::EOPNOTSUPP, "socketpair(2)" unless Names.family(domain) == AF_UNIX
      __pair(self, type, &block)
    end
    alias socketpair pair

    def tcp(host, port, local_host = nil, local_port = nil, connect_timeout: nil, resolv_timeout: nil, open_timeout: nil,
            fast_fallback: nil, &)
      socket = allocate.__send__(:__connect_to_any, host, port, local_host, local_port, connect_timeout || open_timeout) do |address|
        "connect(2) for #{address.inspect_sockaddr}"
      end
      __use(socket, &)
    end

    def unix(path, &) = Addrinfo.unix(path).connect(&)

    def tcp_server_sockets(host = nil, port, &) = __use(server_sockets(host, port, :STREAM, &:listen), &)

    def udp_server_sockets(host = nil, port, &) = __use(server_sockets(host, port, :DGRAM, &:bind), &)

    def unix_server_socket(path)
      File.unlink(path) if File.socket?(path) && File.owned?(path)
      socket = Addrinfo.unix(path).listen
      return socket unless block_given?
      begin
        yield socket
      ensure
        socket.close
        File.unlink(path)
      end
    end

    def accept_loop(*sockets)
      raise ArgumentError, "no sockets" if (sockets = sockets.flatten).empty?
      loop do
        IO.select(sockets)[0].each do |server|
          accepted = server.accept_nonblock(exception: false)
          yield(*accepted) unless accepted == :wait_readable
        end
      end
    end

    def tcp_server_loop(host = nil, port, &block) = tcp_server_sockets(host, port) { accept_loop(it, &block) }

    def unix_server_loop(path, &block) = unix_server_socket(path) { accept_loop(it, &block) }

    def udp_server_recv(sockets)
      sockets.each do |socket|
        message, sender = socket.recvmsg_nonblock(exception: false)
        next if message == :wait_readable
        yield message, UDPSource.new(sender, socket.local_address) { |reply| socket.sendmsg(reply, 0, sender) }
      end
    end

    def udp_server_loop_on(sockets, &block) = loop { udp_server_recv(IO.select(sockets)[0], &block) }

    def udp_server_loop(host = nil, port, &block) = udp_server_sockets(host, port) { udp_server_loop_on(it, &block) }

    # Gives the sockets, or with a block closes them after it.
    def __use(sockets)
      return sockets unless block_given?
      begin
        yield sockets
      ensure
        Array === sockets ? sockets.each(&:close) : sockets.close
      end
    end

    # The Array that `addr` gives.
    def __describe(address, reverse_lookup, skips_by_default)
      looks_up = case reverse_lookup
      when nil then !skips_by_default
      when true, :hostname then true
      when false, :numeric then false
      else raise ArgumentError, "invalid reverse_lookup flag: #{reverse_lookup.inspect}"
      end
      host, port = address.ip_unpack
      [address.ipv4? ? +"AF_INET" : +"AF_INET6", port, (__name_of(host) if looks_up) || host.dup, host]
    end

    # Node has no `socketpair`, so the two meet at a name that exists only for a moment.
    def __pair(klass, type, &)
      ends = __simulated_pair(klass) and return __use(ends, &)
      directory = __private_directory
      begin
        address = Addrinfo.unix("#{directory}/pair", type)
        ends = address.listen do |server|
          first = klass.allocate.__send__(:__create, AF_UNIX, SOCK_STREAM)
          Fiber.blocking { first.__send__(:__connect_fully, address, "socketpair(2)") && [first, server.__send__(:__accept, klass, true)] }
        ensure
          File.unlink(address.unix_path)
        end
      ensure
        Dir.rmdir(directory)
      end
      ends[0].__send__(:__pair_with, ends[1])
      __use(ends, &)
    end

    private

    # When the system chooses the port, the later addresses get the one that the first did.
    def server_sockets(host, port, type)
      sockets = []
      failure = nil
      Addrinfo.foreach(host, port, nil, type, nil, AI_PASSIVE) do |address|
        address = address.family_addrinfo(address.ip_address, sockets[0].local_address.ip_port) if sockets[0]
        sockets << yield(address)
      rescue Errno::EAFNOSUPPORT, Errno::EADDRNOTAVAIL => failure
        next
      end
      sockets.empty? ? raise(failure) : sockets
    rescue SystemCallError
      sockets.each(&:close)
      raise
    end
  end

  def initialize(domain, type = :STREAM, protocol = 0)
    Names.integer(protocol || 0)
    __create(Names.family(domain), Names.type(type))
  end

  def ipv6only! = setsockopt(:IPV6, :V6ONLY, 1)

  def bind(given)
    address = Addrinfo.__from(given)
    __bind(*address.__parts, "bind(2) for #{address.inspect_sockaddr}")
  end

  def listen(backlog) = __listen(backlog)

  def connect(given)
    address = Addrinfo.__from(given)
    __connect_fully(address, "connect(2) for #{address.inspect_sockaddr}")
  end

  def connect_nonblock(given, exception: true)
    address = Addrinfo.__from(given)
    call = "connect(2) for #{address.inspect_sockaddr}"
    case __connect(*address.__parts, call)
    when :pending then exception ? raise(IO::EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable
    when :already then exception ? raise(Errno::EISCONN, call) : 0
    else 0
    end
  end

  def accept = __accept(Socket, true).then { [it, it.remote_address] }

  def accept_nonblock(exception: true) = __accept_nonblock(Socket, exception) { [it, it.remote_address] }

  def sysaccept = __sysaccept(Socket).then { [it.fileno, it.remote_address] }

  def recvfrom(length, flags = 0, buffer = nil) = __message(length, flags, buffer, :wait) { |data, sender| [data, sender || __no_sender] }

  def recvfrom_nonblock(length, flags = 0, buffer = nil, exception: true)
    __message(length, flags, buffer, exception) { |data, sender| [data, sender || __no_sender] }
  end

  class UDPSource
    attr_reader :remote_address, :local_address

    def initialize(remote_address, local_address, &reply)
      @remote_address, @local_address, @reply = remote_address, local_address, reply
    end

    def reply(message) = @reply.call(message)

    def inspect = "#<#{self.class}: #{remote_address.inspect_sockaddr} to #{local_address.inspect_sockaddr}>"
  end
end
