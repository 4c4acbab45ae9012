require "socket"

loopback = Socket.getifaddrs.find { it.addr&.ipv4_loopback? }
p [loopback.name, loopback.netmask.ip_address, loopback.flags.anybits?(Socket::IFF_LOOPBACK), loopback.broadaddr]
