# frozen_string_literal: true
# shareable_constant_value: experimental_everything

class SocketError < StandardError; end

class Socket
  class ResolutionError < SocketError
    attr_reader :error_code
  end

  # Turns the names of constants, hosts and services into numbers, and back.
  module Names
    FAILURES = {
      EAI_NONAME => "Name or service not known",
      EAI_SERVICE => "Servname not supported for ai_socktype",
      EAI_FAMILY => "ai_family not supported",
      EAI_SOCKTYPE => "ai_socktype not supported",
      EAI_ADDRFAMILY => "Address family for hostname not supported",
    }.freeze
    OPTION_PREFIXES = { SOL_SOCKET => "SO", IPPROTO_TCP => "TCP", IPPROTO_UDP => "UDP", IPPROTO_IP => "IP", IPPROTO_IPV6 => "IPV6" }.freeze
    # For systems without /etc/services.
    COMMON_SERVICES = { "ftp" => 21, "ssh" => 22, "smtp" => 25, "domain" => 53, "http" => 80, "https" => 443 }.freeze

    module_function

    def string(value) = String.try_convert(value) || raise(TypeError, "no implicit conversion of #{value.nil? ? "nil" : value.class} into String")

    def integer(value) = Integer === value ? value : Integer.try_convert(value) || raise(TypeError, "no implicit conversion of #{value.class} into Integer")

    def constant(value, prefixes, what)
      return value if Integer === value
      name = Symbol === value ? value.name : String.try_convert(value) or return integer(value)
      prefixes.each { |prefix| number = Socket.__constant(prefix, name) and return number }
      raise SocketError, "unknown #{what}: #{name}"
    end

    def family(value) = constant(value || 0, %w[AF PF], "socket domain")

    def type(value) = constant(value || 0, %w[SOCK], "socket type")

    def level(value) = constant(value, %w[SOL IPPROTO], "protocol level")

    def option(level, value) = constant(value, [*OPTION_PREFIXES[level]], "#{level == SOL_SOCKET ? "socket" : OPTION_PREFIXES[level]} level option name")

    # The name of a constant, without its prefix.
    def name(prefix, number)
      Constants.constants.find { |name| name.start_with?("#{prefix}_") && Constants.const_get(name) == number }&.name&.delete_prefix("#{prefix}_")
    end

    def failure(code, call = "getaddrinfo(3)")
      ResolutionError.new("#{call}: #{FAILURES[code]}").tap { it.instance_variable_set(:@error_code, code) }
    end

    # Four or sixteen bytes, or nil if the text is no numeric address.
    def pack(text)
      return text.split(".").map(&:to_i).pack("C4") if Socket.__ipv4?(text)
      text = text.sub(/%\w+\z/, "").sub(/(?<=:)[\d.]+\.\d+\z/) { |tail| Socket.__ipv4?(tail) ? "%x:%x" % pack(tail).unpack("n2") : "?" }
      head, tail, extra = text.split("::", -1).map { |part| part.split(":", -1) }
      return if extra || !head || ![*head, *tail].all?(/\A\h{1,4}\z/)
      missing = 8 - head.size - (tail&.size || 0)
      [*head, *["0"] * missing, *tail].map(&:hex).pack("n8") if tail ? missing > 0 : missing == 0
    end

    def unpack(bytes)
      return bytes.bytes.join(".") if bytes.bytesize == 4
      words = bytes.unpack("n8")
      return "::#{"ffff:" if words[5] > 0}#{unpack(bytes[12, 4])}" if words[0, 5].all?(0) && (words[5] == 0xffff || words[5] == 0 && words[6] > 0)
      text = ":#{words.map { it.to_s(16) }.join(":")}:"
      zeros = text.scan(/:(?:0:){2,}/).max_by(&:size)
      (zeros ? text.sub(zeros, "::") : text).sub(/\A:(?!:)/, "").sub(/(?<!:):\z/, "")
    end

    def addresses(host, family, flags)
      return flags.anybits?(AI_PASSIVE) ? %w[0.0.0.0 ::] : %w[::1 127.0.0.1] if host.nil?
      return [unpack([host].pack("N"))] if Integer === host
      host = string(host)
      raise ArgumentError, "string contains null byte" if host.include?("\0")
      return [family == AF_INET6 ? "::" : "0.0.0.0"] if host.empty? || host == "<any>"
      return ["255.255.255.255"] if host == "<broadcast>"
      return [host] if Socket.__ipv4?(host)
      bytes = pack(host) and return [unpack(bytes)]
      return [] if flags.anybits?(AI_NUMERICHOST)

      hooks = Fiber.current_scheduler
      hooks.respond_to?(:address_resolve) ? Array(hooks.address_resolve(host)) : Socket.__addresses_of(host).uniq
    end

    # Each is a name, a port, a protocol and then any other names.
    def services
      @services ||= if File.readable?("/etc/services")
        File.readlines("/etc/services").map { |line| line.b.sub(/#.*/, "").split(%r{[\s/]+}) }.select { it.size >= 3 }
      else
        COMMON_SERVICES.flat_map { |name, port| %w[tcp udp].map { |protocol| [name, port.to_s, protocol] } }
      end
    end

    def service_port(name, protocol)
      services.find { |first, _, kind, *others| kind == protocol && (first == name || others.include?(name)) }&.at(1)&.to_i
    end

    def service_name(port, protocol) = services.find { |_, number, kind| kind == protocol && number.to_i == port }&.first&.encode("US-ASCII")

    def port(service, type)
      return service.to_i & 0xffff if service.nil? || Integer === service
      service = string(service)
      service.match?(/\A\d*\z/) ? service.to_i & 0xffff : service_port(service, type == SOCK_DGRAM ? "udp" : "tcp")
    end
  end
end
