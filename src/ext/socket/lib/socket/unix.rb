# frozen_string_literal: true

class UNIXSocket < BasicSocket
  class << self
    def pair(type = :STREAM, _protocol = 0, &) = Socket.__pair(self, type, &)
    alias socketpair pair
  end

  def initialize(path)
    address = __unix_address(path)
    __create(Socket::AF_UNIX, Socket::SOCK_STREAM)
    __or_close { __connect_fully(address, "connect(2) for #{address.unix_path}") }
  end

  def path = local_address.unix_path

  def addr = [+"AF_UNIX", path]

  def peeraddr = [+"AF_UNIX", remote_address.unix_path]

  def recvfrom(length, flags = 0, buffer = nil) = __message(length, flags, buffer, :wait) { |data| [data, peeraddr] }

  private

  def __unix_address(path) = Addrinfo.unix(String === path && path.start_with?("\0") ? path : File.path(path))
end

class UNIXServer < UNIXSocket
  def initialize(path)
    address = __unix_address(path)
    __create(Socket::AF_UNIX, Socket::SOCK_STREAM)
    __or_close do
      __bind(*address.__parts, "connect(2) for #{address.unix_path}")
      __listen(Socket::SOMAXCONN)
    end
  end

  def listen(backlog) = __listen(backlog)

  def accept = __accept(UNIXSocket, true)

  def accept_nonblock(exception: true) = __accept_nonblock(UNIXSocket, exception)

  def sysaccept = __sysaccept(UNIXSocket).fileno
end
