# frozen_string_literal: true
# shareable_constant_value: experimental_everything

class Addrinfo
  Names = Socket::Names
  PROTOCOLS = { Socket::SOCK_STREAM => Socket::IPPROTO_TCP, Socket::SOCK_DGRAM => Socket::IPPROTO_UDP, Socket::SOCK_RAW => 0 }.freeze
  PATH_SIZE = 108
  private_constant :Names, :PROTOCOLS, :PATH_SIZE

  class << self
    def getaddrinfo(host, service, family = nil, socktype = nil, protocol = nil, flags = nil, timeout: nil)
      family, socktype, protocol = Names.family(family), Names.type(socktype), protocol || 0
      return [__at(host, service, socktype, PROTOCOLS[socktype], Socket::AF_INET)] if complete?(host, service, family, socktype, protocol, flags)
      raise Names.failure(Socket::EAI_NONAME) if host.nil? && service.nil?
      raise Names.failure(Socket::EAI_FAMILY) unless [0, Socket::AF_INET, Socket::AF_INET6].include?(family)
      kinds = PROTOCOLS.select { |type, number| [0, type].include?(socktype) && [0, number].include?(protocol) }
      kinds = { socktype => protocol } if socktype == Socket::SOCK_RAW || socktype == Socket::SOCK_SEQPACKET
      raise Names.failure(Socket::EAI_SOCKTYPE) if kinds.empty?
      port = Names.port(service, socktype) or raise Names.failure(Socket::EAI_SERVICE)
      addresses = Names.addresses(host, family, flags || 0)
      raise Names.failure(Socket::EAI_NONAME) if addresses.empty?
      addresses = addresses.select { |address| family == 0 || address.include?(":") == (family == Socket::AF_INET6) }
      raise Names.failure(Socket::EAI_ADDRFAMILY) if addresses.empty?
      addresses.product(kinds.to_a).map { |address, kind| __at(address, port, *kind).__named(host, service, flags || 0) }
    end

    def foreach(*args, **options, &) = getaddrinfo(*args, **options).each(&)

    def ip(host) = getaddrinfo(host, nil, nil, :STREAM)[0].then { __at(it.ip_address, 0, 0, 0).__named(host, nil, 0) }

    def tcp(host, port) = getaddrinfo(host, port, nil, :STREAM)[0]

    def udp(host, port) = getaddrinfo(host, port, nil, :DGRAM)[0]

    def unix(path, socktype = :STREAM) = new(["AF_UNIX", path], :UNIX, socktype)

    # From a numeric address, with no checks.
    def __at(host, port, socktype = 0, protocol = 0, family = host.include?(":") ? Socket::AF_INET6 : Socket::AF_INET)
      allocate.__send__(:assign, family, host, port, family, socktype, protocol)
    end

    # From one that is packed already, or an Addrinfo.
    def __from(address) = Addrinfo === address ? address : new(Names.string(address))

    private

    # Whether there is nothing to look up or to choose.
    def complete?(host, port, family, socktype, protocol, flags)
      Socket.__ipv4?(host) && Integer === port && port & 0xffff == port && (family == 0 || family == Socket::AF_INET) &&
        (socktype == Socket::SOCK_STREAM || socktype == Socket::SOCK_DGRAM) && protocol == 0 && (flags || 0) & Socket::AI_CANONNAME == 0
    end
  end

  attr_reader :afamily, :pfamily, :socktype, :protocol, :canonname

  def initialize(sockaddr, family = nil, socktype = nil, protocol = nil)
    family, socktype, protocol = Names.family(family), Names.type(socktype), Names.integer(protocol || 0)
    return assign(*unpack(Names.string(sockaddr).b), family, socktype, protocol) unless Array === sockaddr

    afamily = Names.family(Names.string(sockaddr[0]))
    return assign(afamily, checked_path(sockaddr[1]), 0, family, socktype, protocol) if afamily == Socket::AF_UNIX

    _, port, name, address = sockaddr
    family = afamily if family == 0
    found = Addrinfo.getaddrinfo(Names.string(address), Names.integer(port), family, socktype, protocol, Socket::AI_NUMERICHOST)[0]
    assign(found.afamily, found.ip_address, found.ip_port, family, socktype, protocol).__named(name, nil, 0)
  end

  def ip? = ipv4? || ipv6?

  def ipv4? = afamily == Socket::AF_INET

  def ipv6? = afamily == Socket::AF_INET6

  def unix? = afamily == Socket::AF_UNIX

  def ip_unpack = ip? ? __parts : raise(SocketError, "need IPv4 or IPv6 address")

  def ip_address = ip_unpack[0]

  def ip_port = ip_unpack[1]

  def unix_path = unix? ? @host.dup : raise(SocketError, "need AF_UNIX address")

  def ipv4_private? = ipv4? && @host.match?(/\A(10|172\.(1[6-9]|2\d|3[01])|192\.168)\./)

  def ipv4_loopback? = ipv4? && @host.start_with?("127.")

  def ipv4_multicast? = ipv4? && @host.to_i.between?(224, 239)

  def ipv6_unspecified? = ipv6? && @host == "::"

  def ipv6_loopback? = ipv6? && @host == "::1"

  def ipv6_v4mapped? = ipv6? && @host.match?(/\A::ffff:\d+\./)

  def ipv6_v4compat? = ipv6? && bytes.start_with?("\0" * 12) && bytes.unpack1("@12N") > 1

  def ipv6_multicast? = ipv6_prefix?(0xff00, 0xff00)

  def ipv6_linklocal? = ipv6_prefix?(0xffc0, 0xfe80)

  def ipv6_sitelocal? = ipv6_prefix?(0xffc0, 0xfec0)

  def ipv6_unique_local? = ipv6_prefix?(0xfe00, 0xfc00)

  def ipv6_mc_nodelocal? = ipv6_prefix?(0xff0f, 0xff01)

  def ipv6_mc_linklocal? = ipv6_prefix?(0xff0f, 0xff02)

  def ipv6_mc_sitelocal? = ipv6_prefix?(0xff0f, 0xff05)

  def ipv6_mc_orglocal? = ipv6_prefix?(0xff0f, 0xff08)

  def ipv6_mc_global? = ipv6_prefix?(0xff0f, 0xff0e)

  def ipv6_to_ipv4
    Addrinfo.__at(Names.unpack(bytes[12, 4]), 0, socktype, protocol) if ipv6_v4mapped? || ipv6_v4compat?
  end

  def to_sockaddr
    return [afamily, @host].pack(@host.start_with?("\0") ? "Sa*" : "Sa#{PATH_SIZE}") if unix?
    ip? ? [afamily, @port, bytes].pack(ipv4? ? "Sna4x8" : "Snx4a16x4") : "".b
  end
  alias to_s to_sockaddr

  def inspect_sockaddr
    return @host.empty? ? "empty-path-AF_UNIX-sockaddr" : @host.start_with?("/") ? @host.dup : "UNIX #{@host}" if unix?
    return "empty-sockaddr" unless ip?
    @port == 0 ? @host.dup : ipv6? ? "[#{@host}]:#{@port}" : "#{@host}:#{@port}"
  end

  def inspect
    common = ip? && { Socket::SOCK_STREAM => "TCP", Socket::SOCK_DGRAM => "UDP" }[socktype]
    kind = common && [0, PROTOCOLS[socktype]].include?(protocol) ? [common] : [
      ("SOCK_#{Names.name("SOCK", socktype) || socktype}" if socktype != 0),
      (Names.name("IPPROTO", protocol) || "UNKNOWN_PROTOCOL(#{protocol})" if protocol != 0),
    ]
    "#<#{self.class}: #{[inspect_sockaddr, *kind, canonname, ("(#{@name})" if @name)].compact.join(" ")}>"
  end

  def getnameinfo(flags = 0) = Socket.getnameinfo(to_sockaddr, (flags || 0) | (socktype == Socket::SOCK_DGRAM ? Socket::NI_DGRAM : 0))

  def marshal_dump
    ["AF_#{Names.name("AF", afamily)}", unix? ? unix_path : [@host, @port.to_s], "PF_#{Names.name("PF", pfamily)}",
     socktype == 0 ? 0 : "SOCK_#{Names.name("SOCK", socktype)}", protocol == 0 ? 0 : "IPPROTO_#{Names.name("IPPROTO", protocol)}", canonname, @name]
  end

  def marshal_load(data)
    afamily, (host, port), pfamily, socktype, protocol, @canonname, @name = data
    assign(Names.family(afamily), host, port.to_i, Names.family(pfamily), Names.type(socktype), Names.level(protocol))
  end

  def family_addrinfo(*args)
    raise ArgumentError, "no address specified" if args.empty?
    if Addrinfo === args[0]
      raise ArgumentError, "too many arguments" if args.size > 1
      return args[0] if args[0].pfamily == pfamily && args[0].socktype == socktype
      raise ArgumentError, "Addrinfo type mismatch"
    end
    raise ArgumentError, "#{ip? ? "IP address needs host and port" : "UNIX socket needs single path argument"} but #{args.size} arguments given" if args.size != (ip? ? 2 : 1)
    ip? ? Addrinfo.getaddrinfo(*args, pfamily, socktype, protocol)[0] : Addrinfo.unix(args[0], socktype)
  end

  def connect(timeout: nil, &) = connect_between(nil, self, timeout, &)

  def connect_from(*args, timeout: nil, &) = connect_between(family_addrinfo(*args), self, timeout, &)

  def connect_to(*args, timeout: nil, &) = connect_between(self, family_addrinfo(*args), timeout, &)

  def bind(&) = Socket.__use(prepared_socket { it.bind(self) }, &)

  def listen(backlog = Socket::SOMAXCONN, &) = Socket.__use(prepared_socket { it.bind(self) && it.listen(backlog) }, &)

  # The host or path, and the port.
  def __parts = [@host.dup, @port]

  # Remembers what was looked up, for `inspect`.
  def __named(host, service, flags)
    name = host if String === host && host != @host
    service = nil if service == 0 || service.to_s == @port.to_s && !name
    @name = "#{name}#{":#{service}" if service && service.to_s != @port.to_s}" if name || service
    @canonname = host if flags.anybits?(Socket::AI_CANONNAME)
    self
  end

  private

  def assign(afamily, host, port, pfamily, socktype, protocol)
    @afamily, @host, @port, @pfamily, @socktype, @protocol = afamily, host, port, pfamily, socktype, protocol
    self
  end

  def bytes = Names.pack(@host)

  def ipv6_prefix?(mask, bits) = ipv6? && bytes.unpack1("n") & mask == bits

  def checked_path(given)
    path = Names.string(given)
    return path if path.bytesize <= PATH_SIZE
    raise ArgumentError, "too long unix socket path (#{path.bytesize} bytes given but #{PATH_SIZE} bytes max)"
  end

  def unpack(packed)
    case family = packed.unpack1("S")
    when Socket::AF_UNIX then [family, packed[2..].sub(/\0+\z/, ""), 0]
    when Socket::AF_INET, Socket::AF_INET6
      port, bytes = packed.unpack(family == Socket::AF_INET ? "@2na4" : "@2nx4a16")
      [family, Names.unpack(bytes), port]
    else [Socket::AF_UNSPEC, "", 0]
    end
  end

  def prepared_socket
    socket = Socket.new(afamily, socktype, protocol)
    socket.ipv6only! if ipv6?
    socket.__send__(:__or_close) { yield socket }
  end

  def connect_between(local, remote, timeout, &)
    socket = prepared_socket do |opened|
      opened.bind(local) if local
      opened.__send__(:__connect_fully, remote, "connect(2) for #{remote.inspect_sockaddr}", timeout)
    end
    Socket.__use(socket, &)
  end
end
