# frozen_string_literal: true

class Socket
  # One IP address of an interface. What Node does not tell comes from Linux's /sys.
  class Ifaddr
    private_class_method :new

    attr_reader :name, :addr, :netmask

    def initialize(name, address, netmask)
      @name, @addr, @netmask = name, Addrinfo.__at(address, 0), Addrinfo.__at(netmask, 0)
    end

    def ifindex = setting("ifindex")

    # Node lists only the interfaces that are running, which /sys leaves out of their flags.
    def flags = setting("flags") | IFF_RUNNING

    def broadaddr
      return unless addr.ipv4? && flags.anybits?(IFF_BROADCAST)
      host, mask = [addr, netmask].map { Names.pack(it.ip_address).unpack1("N") }
      Addrinfo.__at(Names.unpack([host | ~mask].pack("N")), 0)
    end

    def dstaddr = nil

    def inspect = "#<#{self.class} #{name} #{addr.ip_address} netmask=#{netmask.ip_address}>"

    private def setting(file) = Integer(File.read("/sys/class/net/#{name[/[^:]+/]}/#{file}"))
  end
end
