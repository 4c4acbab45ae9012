require "digest.so"
require "digest/protocol"
