# frozen_string_literal: true

module OpenSSL
  module SSL
    # What a client asks for in its first record, read ahead of the engine so that a server's callbacks can choose.
    class ClientHello
      SERVER_NAME = 0
      PROTOCOLS = 16
      # The headers of the record and of the message, the version and the random bytes.
      FIXED_SIZE = 43

      # A malformed record seems to ask for nothing, and the engine then refuses it.
      def initialize(record)
        rest = record.byteslice(FIXED_SIZE..) || "".b
        # The session, the ciphers and the compression methods.
        [1, 2, 1].each { take_field(rest, it) }
        extensions = take_field(rest, 2)
        @extensions = {}
        @extensions.store(extensions.slice!(0, 2).unpack1("n"), take_field(extensions, 2)) until extensions.empty?
      end

      def server_name = @extensions[SERVER_NAME]&.byteslice(3..)&.then { take_field(it, 2) }

      def protocols
        list = take_field(@extensions[PROTOCOLS]&.dup || "".b, 2)
        Enumerator.produce { list.empty? ? raise(StopIteration) : take_field(list, 1) }.to_a
      end

      private def take_field(bytes, width) = bytes.slice!(0, bytes.slice!(0, width).unpack1("H*").to_i(16))
    end
    private_constant :ClientHello
  end
end
