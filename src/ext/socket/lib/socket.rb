# frozen_string_literal: true

require "socket.so"
require "io/wait"
require "socket/names"
require "socket/addrinfo"
require "socket/option"
require "socket/basic_socket"
require "socket/socket"
require "socket/internet"
require "socket/unix"

Socket.autoload :Ifaddr, "socket/ifaddr"
