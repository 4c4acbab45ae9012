# frozen_string_literal: true

class BasicSocket
  private

  # Opens the socket afresh for each address until the block succeeds.
  def __try_each(addresses)
    addresses.each do |address|
      __create(address.afamily, address.socktype)
      return __or_close { yield address }
    rescue SystemCallError, IO::TimeoutError
      raise if address.equal?(addresses.last)
    end
  end

  # The block says what an error calls the attempt.
  def __connect_to_any(host, port, local_host, local_port, timeout)
    __try_each(Addrinfo.getaddrinfo(host, port, nil, Socket::SOCK_STREAM)) do |address|
      if local_host || local_port
        local = Addrinfo.getaddrinfo(local_host, local_port, address.afamily, Socket::SOCK_STREAM, nil, Socket::AI_PASSIVE)[0]
        __bind(*local.__parts, "bind(2) for #{local_host.inspect} port #{local_port}")
      end
      __connect_fully(address, yield(address), timeout)
    end
  end
end

class IPSocket < BasicSocket
  def self.getaddress(host) = Addrinfo.ip(host).ip_address

  def addr(reverse_lookup = nil) = Socket.__describe(local_address, reverse_lookup, do_not_reverse_lookup)

  def peeraddr(reverse_lookup = nil) = Socket.__describe(remote_address, reverse_lookup, do_not_reverse_lookup)

  def recvfrom(length, flags = 0, buffer = nil) = __recvfrom(length, flags, buffer, :wait)

  def inspect
    return super if closed?
    family, port, _, host = addr(false)
    "#{super.chop}, #{family}, #{host}, #{port}>"
  end

  private

  def __recvfrom(length, flags, buffer, mode)
    __message(length, flags, buffer, mode) { |data, sender| [data, sender && Socket.__describe(sender, nil, do_not_reverse_lookup)] }
  end
end

class TCPSocket < IPSocket
  def initialize(host, port, local_host = nil, local_port = nil, connect_timeout: nil, resolv_timeout: nil, open_timeout: nil,
                 fast_fallback: nil)
    __connect_to_any(host, port, local_host, local_port, connect_timeout || open_timeout) { "connect(2) for #{host.inspect} port #{port}" }
  end
end

class TCPServer < TCPSocket
  def initialize(host = nil, port)
    __try_each(Addrinfo.getaddrinfo(host, port || 0, nil, Socket::SOCK_STREAM, nil, Socket::AI_PASSIVE)) do |address|
      setsockopt(Socket::SOL_SOCKET, Socket::SO_REUSEADDR, 1)
      __bind(*address.__parts, "bind(2) for #{host.inspect} port #{port}")
      __listen(Socket::SOMAXCONN)
    end
  end

  def listen(backlog) = __listen(backlog)

  def accept = __accept(TCPSocket, true)

  def accept_nonblock(exception: true) = __accept_nonblock(TCPSocket, exception)

  def sysaccept = __sysaccept(TCPSocket).fileno
end

class UDPSocket < IPSocket
  def initialize(family = Socket::AF_INET)
    __create(Socket::Names.family(family), Socket::SOCK_DGRAM)
  end

  def bind(host, port) = __bind(*__resolve(host, port).__parts, "bind(2) for #{host.inspect} port #{port}")

  def connect(host, port) = __connect_fully(__resolve(host, port), "connect(2) for #{host.inspect} port #{port}")

  def send(message, flags = 0, *destination)
    return super unless destination.size == 2
    host, port = destination
    __send_datagram(message, *__resolve(host, port).__parts, "sendto(2) for #{host.inspect} port #{port}")
  end

  def recvfrom_nonblock(length, flags = 0, buffer = nil, exception: true) = __recvfrom(length, flags, buffer, exception)

  private

  def __resolve(host, port) = Addrinfo.getaddrinfo(host, port || 0, __domain, Socket::SOCK_DGRAM)[0]
end
