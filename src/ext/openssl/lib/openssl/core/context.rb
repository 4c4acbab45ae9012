# frozen_string_literal: true

module OpenSSL
  module SSL
    VERIFY_NONE = 0
    VERIFY_PEER = 1
    VERIFY_FAIL_IF_NO_PEER_CERT = 2
    VERIFY_CLIENT_ONCE = 4

    SSL2_VERSION = 0x002
    SSL3_VERSION = 0x300
    TLS1_VERSION = 0x301
    TLS1_1_VERSION = 0x302
    TLS1_2_VERSION = 0x303
    TLS1_3_VERSION = 0x304

    OP_ALL = 0x8000_0850
    OP_NO_SSLv2 = OP_SINGLE_DH_USE = OP_SINGLE_ECDH_USE = 0
    {
      LEGACY_SERVER_CONNECT: 2, TLSEXT_PADDING: 4, SAFARI_ECDHE_ECDSA_BUG: 6, IGNORE_UNEXPECTED_EOF: 7,
      DONT_INSERT_EMPTY_FRAGMENTS: 11, NO_TICKET: 14, NO_SESSION_RESUMPTION_ON_RENEGOTIATION: 16, NO_COMPRESSION: 17,
      ALLOW_UNSAFE_LEGACY_RENEGOTIATION: 18, NO_ENCRYPT_THEN_MAC: 19, ENABLE_MIDDLEBOX_COMPAT: 20, PRIORITIZE_CHACHA: 21,
      CIPHER_SERVER_PREFERENCE: 22, NO_SSLv3: 25, NO_TLSv1: 26, NO_TLSv1_2: 27, NO_TLSv1_1: 28, NO_TLSv1_3: 29,
      NO_RENEGOTIATION: 30
    }.each { |name, bit| const_set("OP_#{name}", 1 << bit) }

    # Sessions are never resumed.
    class Session
      class SessionError < OpenSSLError; end

      def initialize(_source) = raise(SessionError, "no session available")
    end

    class SSLContext
      SESSION_CACHE_OFF = 0
      SESSION_CACHE_CLIENT = 1
      SESSION_CACHE_SERVER = 2
      SESSION_CACHE_BOTH = 3
      SESSION_CACHE_NO_AUTO_CLEAR = 0x80
      SESSION_CACHE_NO_INTERNAL_LOOKUP = 0x100
      SESSION_CACHE_NO_INTERNAL_STORE = 0x200
      SESSION_CACHE_NO_INTERNAL = 0x300

      VERSIONS = { TLS1_VERSION => "TLSv1", TLS1_1_VERSION => "TLSv1.1", TLS1_2_VERSION => "TLSv1.2", TLS1_3_VERSION => "TLSv1.3" }.freeze
      private_constant :VERSIONS

      attr_accessor :cert, :key, :extra_chain_cert, :cert_store, :ca_file, :ca_path, :client_ca, :timeout
      attr_accessor :verify_mode, :verify_depth, :verify_callback, :verify_hostname, :alpn_protocols, :alpn_select_cb
      attr_accessor :session_id_context, :session_cache_mode, :session_cache_size, :session_new_cb, :session_remove_cb
      attr_accessor :tmp_dh_callback
      attr_writer :groups
      alias ecdh_curves= groups=
      alias ssl_timeout timeout
      alias ssl_timeout= timeout=

      def inspect = Native.address(self)
      def options = @options || OP_NO_COMPRESSION | OP_ENABLE_MIDDLEBOX_COMPAT

      def options=(options)
        @options = options || OP_ALL
      end

      def min_version=(version)
        @min_version = version_number(version)
      end

      def max_version=(version)
        @max_version = version_number(version)
      end

      def ciphers=(list)
        @ciphers = cipher_list(list)
      end

      def ciphersuites=(list)
        @ciphersuites = cipher_list(list)
      end

      def add_certificate(certificate, key, extra_certs = nil)
        raise NotImplementedError, "a context can have only one certificate" if cert
        raise ArgumentError, "public key mismatch" unless certificate.check_private_key(key)

        self.cert, self.key, self.extra_chain_cert = certificate, key, extra_certs
        self
      end

      def setup
        return if frozen?

        raise SSLError, "no protocols available" if @max_version&.between?(1, SSL3_VERSION)

        @store = trust_store
        @identity = { certificates: ([cert, *extra_chain_cert].map(&:to_pem).join if cert), key: key&.private_to_pem }
        Kernel.instance_method(:freeze).bind_call(self)
        true
      end

      def freeze = tap { setup }

      private

      attr_reader :store

      def engine_settings(server, server_name, protocols)
        verifies = (verify_mode || VERIFY_NONE).anybits?(VERIFY_PEER)
        # Node tells the two lists apart by the names, and turns off the versions for which it is given none.
        ciphers = [@ciphersuites || "TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256", @ciphers || "DEFAULT"]
        {
          server:, server_name:, requests_certificate: verifies, protocols: (protocols || []).map { String.new(it) },
          authorities: store.__send__(:bundles), ciphers: (ciphers.join(":") if @ciphers || @ciphersuites),
          groups: @groups && String.new(@groups), min_version: VERSIONS[@min_version], max_version: VERSIONS[@max_version],
          options: options & 0x7fff_ffff, **@identity
        }
      end

      def trust_store
        return cert_store || X509::Store.new unless ca_file || ca_path

        store = X509::Store.new
        cert_store&.__send__(:bundles)&.each { store.__send__(:add_bundle, it) }
        store.verify_callback = cert_store&.verify_callback
        store.add_file(ca_file) if ca_file
        store.add_path(ca_path) if ca_path
        store
      rescue X509::StoreError => error
        raise SSLError, "SSL_CTX_load_verify_file: #{error.message.delete_prefix("X509_LOOKUP_load_file: ")}"
      end

      def cipher_list(list) = list.is_a?(Array) ? list.map { Array(it).first }.join(":") : list&.to_s

      def version_number(version)
        return version if version.nil? || version.is_a?(Integer)
        raise ArgumentError, "unrecognized version #{version.to_s.inspect}" unless version.match?(/\A(SSL[23]|TLS1(_[123])?)\z/)

        SSL.const_get("#{version}_VERSION")
      end
    end
  end
end
