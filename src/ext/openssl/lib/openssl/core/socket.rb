# frozen_string_literal: true

module OpenSSL
  module SSL
    class SSLErrorWaitReadable < SSLError
      include IO::WaitReadable
    end

    class SSLErrorWaitWritable < SSLError
      include IO::WaitWritable
    end

    # Carries records between an IO and the engine. Each operation is a step that never waits for the peer: it gives
    # its result, :wait_readable or :wait_writable. The blocking methods repeat a step, and wait on the IO between tries.
    class SSLSocket
      HEADER_SIZE = 5
      HANDSHAKE = 22
      WRITE_SIZE = 65_536
      private_constant :HEADER_SIZE, :HANDSHAKE, :WRITE_SIZE

      attr_reader :alpn_protocol

      def initialize(io, context = nil, sync_close: false)
        @io = Native.check_type(io, IO)
        @context = context ? Native.check_type(context, SSLContext) : SSLContext.new
        @context.setup
        @sync_close = sync_close
        @lock = Mutex.new
        @header = "".b
        @record_left = 0
        super()
      end

      def hostname=(name)
        @hostname = name && String.new(name)
      end

      def connect = blocking { handshake(false) }
      def accept = blocking { handshake(true) }
      def connect_nonblock(exception: true) = nonblocking(exception) { handshake(false) }
      def accept_nonblock(exception: true) = nonblocking(exception) { handshake(true) }

      def sysread(length, buffer = nil) = blocking { read_step(length, buffer) } || raise(EOFError, "end of file reached")
      def syswrite(string) = blocking { write_step(string) }

      def inspect = Native.address(self)
      def pending = @engine&.pending || 0
      def cert = context.cert
      def peer_cert = (@peer_cert ||= X509::Certificate.new(@peer_chain.first) if @peer_chain&.any?)
      def peer_cert_chain = (@peer_chain.map { X509::Certificate.new(it) } if @peer_chain&.any?)
      def verify_result = @verify_result || X509::V_OK
      def ssl_version = @version || "TLSv1.3"
      def state = @ready ? "SSLOK" : "PINIT"
      def session_reused? = false

      def cipher
        bits = @cipher&.match?(/AES_?256|CHACHA20/) ? 256 : 128
        [@cipher, ssl_version, bits, bits] if @cipher
      end

      private

      def sysread_nonblock(length, buffer = nil, exception: true)
        nonblocking(exception) { read_step(length, buffer) } || (raise EOFError, "end of file reached" if exception)
      end

      def syswrite_nonblock(string, exception: true) = nonblocking(exception) { write_step(string) }

      # Sends `close_notify`, if that takes no waiting.
      def stop
        return if !@ready || @stopped

        @stopped = true
        @engine.finish
        @engine.settle
        @lock.synchronize { send_records }
        nil
      rescue IOError, SystemCallError, ThreadError
        nil
      end

      def blocking(&)
        while (result = @lock.synchronize(&)).is_a?(Symbol)
          next if result == :wait_readable ? io.wait_readable(io.timeout) : io.wait_writable(io.timeout)

          raise IO::TimeoutError, "Timed out while waiting to become #{result.name.delete_prefix("wait_")}!"
        end
        result
      end

      def nonblocking(exception, &)
        result = @lock.synchronize(&)
        return result unless exception && result.is_a?(Symbol)
        raise SSLErrorWaitReadable, "read would block" if result == :wait_readable

        raise SSLErrorWaitWritable, "write would block"
      end

      def handshake(server)
        call = server ? "SSL_accept" : "SSL_connect"
        raise SSLError, @refusal if @refusal

        start_engine(false, (hostname unless address?(hostname)), context.alpn_protocols) unless server || @engine
        return :wait_readable unless @engine || await_hello(call)

        until @ready
          @engine.settle
          check_failure(call)
          verify_peer(server, call) if @engine.established? && !@verified
          return :wait_writable unless send_records
          break @ready = true if @verified

          received = feed_engine or fail_with(call, "unexpected eof while reading")
          return received if received == :wait_readable
        end
        self
      end

      def start_engine(server, name, protocols)
        @engine = Native::Engine.new(context.__send__(:engine_settings, server, name, protocols))
      end

      # A server's engine starts once the client has said which name and protocols it wants.
      def await_hello(call)
        record = (@first_record ||= "".b)
        until record.bytesize >= HEADER_SIZE && (@record_left.zero? || record.getbyte(0) != HANDSHAKE)
          received = receive_record { record << it } or fail_with(call, "unexpected eof while reading")
          return false if received == :wait_readable
        end
        hello = ClientHello.new(record)
        choose_context(hello.server_name) if hello.server_name && context.servername_cb
        protocol = context.alpn_select_cb&.call(hello.protocols) if hello.protocols.any?
        start_engine(true, nil, [*protocol]).receive(record)
        true
      end

      def choose_context(name)
        chosen = context.servername_cb.call([self, name]) or return
        raise ArgumentError, "servername_cb must return an OpenSSL::SSL::SSLContext object or nil" unless chosen.is_a?(SSLContext)

        @context = chosen.tap(&:setup)
      end

      def address?(name) = name&.match?(/:|\A[\d.]+\z/)

      # It runs before the handshake's last records go out, so a peer that fails it learns nothing more.
      def verify_peer(server, call)
        @version, @cipher, @alpn_protocol, @peer_chain, verdict = @engine.agreement
        mode = context.verify_mode || VERIFY_NONE
        if peer_cert
          check_chain(verdict, server, mode.anybits?(VERIFY_PEER), call)
        elsif mode.anybits?(VERIFY_PEER) && (!server || mode.anybits?(VERIFY_FAIL_IF_NO_PEER_CERT))
          fail_with(call, "peer did not return a certificate")
        end
        @verified = true
      end

      def check_chain(verdict, server, required, call)
        faults = []
        faults << [X509::V_ERR_CERT_CHAIN_TOO_LONG, 0] if context.verify_depth&.between?(0, @peer_chain.size - 3)
        if !server && context.verify_hostname
          warn "verify_hostname requires hostname to be set", uplevel: 0 unless hostname
          faults << [X509::V_ERR_HOSTNAME_MISMATCH, 0] if hostname && !SSL.verify_certificate_identity(peer_cert, hostname)
        end
        store = context.__send__(:store)
        callback = context.verify_callback || store.verify_callback
        return unless verdict || callback || faults.any?

        judge = X509::StoreContext.new(store, peer_cert, peer_cert_chain.drop(1))
        accepted = judge.__send__(:judge_handshake, verdict, faults, callback)
        @verify_result = judge.error
        fail_with(call, "certificate verify failed (#{judge.error_string})") if required && !accepted
      end

      def read_step(length, buffer)
        check_ready
        raise ArgumentError, "negative string size (or size too big)" if length.negative?

        while length.positive? && @engine.pending.zero?
          @engine.settle
          break unless @engine.pending.zero?

          check_failure("SSL_read")
          return if @engine.ended?

          send_records
          received = feed_engine
          return received if received == :wait_readable
          return if !received && context.options.anybits?(OP_IGNORE_UNEXPECTED_EOF)

          fail_with("SSL_read", "unexpected eof while reading") unless received
        end
        bytes = @engine.take_plaintext(length)
        buffer ? buffer.replace(bytes.force_encoding(buffer.encoding)) : bytes
      end

      # As with OpenSSL, a write that has to wait must be repeated with the same bytes.
      def write_step(string)
        check_ready
        raise SSLError, "SSL_write: protocol is shutdown" if @stopped

        unless @unconfirmed
          piece = (String.try_convert(string) || String.new(string)).byteslice(0, WRITE_SIZE)
          @unconfirmed = piece.bytesize
          @engine.encrypt(piece)
        end
        @engine.settle
        check_failure("SSL_write")
        send_records ? @unconfirmed.tap { @unconfirmed = nil } : :wait_writable
      end

      # False if some are left.
      def send_records
        while (records = @engine.records)
          count = io.write_nonblock(records, exception: false)
          return false if count == :wait_writable

          @engine.drop_records(count)
        end
        true
      end

      def feed_engine = receive_record { @engine.receive(it) }

      # It never reads beyond one record, so that the IO stays readable while others wait. Nil at the end of the stream.
      def receive_record
        received = false
        loop do
          bytes = io.read_nonblock(@record_left.nonzero? || HEADER_SIZE - @header.bytesize, exception: false)
          return received || bytes unless bytes.is_a?(String)

          yield bytes
          received = true
          if @record_left.positive?
            return true if (@record_left -= bytes.bytesize).zero?
          elsif (@header << bytes).bytesize == HEADER_SIZE
            @record_left = @header.unpack1("x3n")
            @header.clear
            return true if @record_left.zero?
          end
        end
      end

      def check_ready
        raise SSLError, @refusal if @refusal
        raise SSLError, "SSL session is not started yet" unless @ready
      end

      def check_failure(call)
        raise SSLError, @refusal if @refusal
        return unless (reason = @engine.failure)

        send_alert
        fail_with(call, reason)
      end

      def send_alert
        send_records
      rescue IOError, SystemCallError
        nil
      end

      # The connection stays failed.
      def fail_with(call, reason)
        raise SSLError, @refusal = "#{call}#{" returned=1 errno=0 peeraddr=#{peer_address} state=error" unless @ready}: #{reason}"
      end

      def peer_address
        io.respond_to?(:remote_address) ? io.remote_address.inspect_sockaddr : "(null)"
      rescue SystemCallError
        "(null)"
      end
    end
  end
end
