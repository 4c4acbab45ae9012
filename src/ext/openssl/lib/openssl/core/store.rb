# frozen_string_literal: true

module OpenSSL
  module X509
    class StoreError < OpenSSLError; end

    # OpenSSL's number, name and words for each verdict.
    VERDICTS = Ractor.make_shareable({
      0 => [:V_OK, "ok"],
      1 => [:V_ERR_UNSPECIFIED, "unspecified certificate verification error"],
      2 => [:V_ERR_UNABLE_TO_GET_ISSUER_CERT, "unable to get issuer certificate"],
      7 => [:V_ERR_CERT_SIGNATURE_FAILURE, "certificate signature failure"],
      9 => [:V_ERR_CERT_NOT_YET_VALID, "certificate is not yet valid"],
      10 => [:V_ERR_CERT_HAS_EXPIRED, "certificate has expired"],
      18 => [:V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT, "self-signed certificate"],
      19 => [:V_ERR_SELF_SIGNED_CERT_IN_CHAIN, "self-signed certificate in certificate chain"],
      20 => [:V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY, "unable to get local issuer certificate"],
      21 => [:V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE, "unable to verify the first certificate"],
      22 => [:V_ERR_CERT_CHAIN_TOO_LONG, "certificate chain too long"],
      23 => [:V_ERR_CERT_REVOKED, "certificate revoked"],
      25 => [:V_ERR_PATH_LENGTH_EXCEEDED, "path length constraint exceeded"],
      26 => [:V_ERR_INVALID_PURPOSE, "unsuitable certificate purpose"],
      27 => [:V_ERR_CERT_UNTRUSTED, "certificate not trusted"],
      28 => [:V_ERR_CERT_REJECTED, "certificate rejected"],
      34 => [:V_ERR_UNHANDLED_CRITICAL_EXTENSION, "unhandled critical extension"],
      50 => [:V_ERR_APPLICATION_VERIFICATION, "application verification failure"],
      51 => [:V_ERR_UNSUPPORTED_CONSTRAINT_TYPE, "unsupported name constraint type"],
      62 => [:V_ERR_HOSTNAME_MISMATCH, "hostname mismatch"],
      79 => [:V_ERR_INVALID_CA, "invalid CA certificate"]
    })
    private_constant :VERDICTS
    VERDICTS.each { |number, (name)| const_set(name, number) }

    PURPOSE_SSL_CLIENT = 1
    PURPOSE_SSL_SERVER = 2
    PURPOSE_ANY = 7

    V_FLAG_CRL_CHECK = 4
    V_FLAG_CRL_CHECK_ALL = 8
    V_FLAG_TRUSTED_FIRST = 32_768

    DEFAULT_CERT_FILE_ENV = "SSL_CERT_FILE"
    DEFAULT_CERT_DIR_ENV = "SSL_CERT_DIR"
    DEFAULT_CERT_DIR = "/etc/ssl/certs"
    DEFAULT_CERT_FILE = %w[
      /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/ca-bundle.pem /etc/ssl/cert.pem
    ].then { |paths| paths.find { File.file?(it) } || paths.last }

    # The authorities to trust. They stay as PEM, which is how a handshake takes them.
    class Store
      attr_accessor :verify_callback
      attr_reader :error, :error_string, :chain
      attr_writer :time

      def initialize
        @bundles = []
        @folders = []
        @cache = {}
      end

      def inspect = Native.address(self)
      def add_cert(certificate) = add_bundle(Native.check_type(certificate, Certificate).to_pem)
      def add_path(path) = change { @folders << File.path(path) }
      def set_default_paths = change { @trusts_system = true } && nil

      def add_file(path)
        bundle = File.binread(path)
        raise StoreError, "X509_LOOKUP_load_file: no certificate or crl found" unless bundle.include?("CERTIFICATE-----")

        add_bundle(bundle)
      rescue SystemCallError => error
        raise StoreError, "X509_LOOKUP_load_file: #{error.message}"
      end

      # A handshake always checks the purpose that suits the peer.
      def purpose=(purpose)
        usages = { PURPOSE_SSL_CLIENT => "clientAuth", PURPOSE_SSL_SERVER => "serverAuth", PURPOSE_ANY => nil }
        @usage = usages.fetch(purpose) { raise NotImplementedError, "unsupported purpose: #{purpose}" }
      end

      def flags=(flags)
        return if flags.nobits?(~(V_FLAG_CRL_CHECK_ALL | V_FLAG_TRUSTED_FIRST))

        raise NotImplementedError, "unsupported verification flags: #{flags}"
      end

      def verify(certificate, untrusted = nil, &callback)
        context = StoreContext.new(self, certificate, untrusted)
        context.verify(callback || verify_callback).tap do
          @error, @error_string, @chain = context.error, context.error_string, context.chain
        end
      end

      private

      attr_reader :usage

      def now = @time || Time.now
      def add_bundle(pem) = change { @bundles << pem }

      def change
        raise FrozenError.new("can't modify frozen #{self.class}", receiver: self) if frozen?

        yield
        @cache.clear
        self
      end

      def remember(key) = @cache.frozen? ? yield : (@cache[key] ||= yield)

      def bundles
        remember(:bundles) do
          [*@bundles, *(system_bundles if @trusts_system), *@folders.flat_map { read_folder(it) }]
            .flat_map { it.scan(/-----BEGIN [A-Z0-9 ]*CERTIFICATE-----[^-]*-----END [A-Z0-9 ]*-----/n) }.uniq
        end
      end

      # Parsing every authority of the system would be slow, so the bytes of the name's last part pick the candidates.
      def certificates_named(name)
        part = name.to_a.last&.at(1) || ""
        remember(:ders) { bundles.map { it[/-----\s([^-]*)/n, 1].to_s.unpack1("m") } }.filter_map do |der|
          Certificate.new(der).then { it if it.subject == name } if der.include?(part)
        rescue CertificateError
          nil
        end
      end

      def system_bundles
        file, folders = ENV.values_at(DEFAULT_CERT_FILE_ENV, DEFAULT_CERT_DIR_ENV)
        return [Native.bundled_authorities] unless file || folders || File.file?(DEFAULT_CERT_FILE)

        [*read(file || DEFAULT_CERT_FILE), *folders&.split(":")&.flat_map { read_folder(it) }]
      end

      def read(path) = (File.binread(path) if File.file?(path) && File.readable?(path))

      # OpenSSL finds only the files that are named after the hash of their subject.
      def read_folder(path) = Dir.glob("*.*", base: path).grep(/\A\h{8}\.\d+\z/).filter_map { read(File.join(path, it)) }
    end

    # One verification of one certificate.
    class StoreContext
      UNDERSTOOD = %w[basicConstraints keyUsage extendedKeyUsage subjectAltName certificatePolicies nameConstraints].freeze
      MAX_LENGTH = 100
      private_constant :UNDERSTOOD, :MAX_LENGTH

      attr_accessor :error
      attr_reader :error_depth, :chain

      def initialize(store, certificate = nil, untrusted = nil)
        @store, @untrusted, @chain = store, untrusted || [], [certificate]
        @error = @error_depth = 0
      end

      def error_string = @message || VERDICTS.dig(error, 1) || "unknown certificate verification error"
      def current_cert = chain[error_depth]
      def verify(callback = @store.verify_callback) = judge(find_faults, callback)

      private

      # Shows the callback each fault, which it may forgive, and then each certificate, which it may refuse.
      def judge(faults, callback)
        faults.each do |error, depth, message|
          @error, @error_depth, @message = error, depth, message
          return false unless callback&.call(false, self) == true
        end
        (chain.size - 1).downto(0).all? do |depth|
          @error_depth = depth
          next true if callback.nil? || callback.call(true, self) == true

          @error = V_ERR_CERT_REJECTED if error.zero?
          false
        end
      end

      # OpenSSL has judged a peer's chain, but tells only the last fault. A callback that forgives it must see the rest.
      def judge_handshake(verdict, further_faults, callback)
        return judge(faults_with(*verdict) + further_faults, callback) if verdict

        # A callback may look for one authority in the chain, which must then really have signed it.
        build_chain { |candidates| candidates.find { signed_by?(chain.last, it) } } if callback
        judge(further_faults, callback)
      end

      def faults_with(name, message)
        number = VERDICTS.find { |_, (known)| known.name == "V_ERR_#{name}" }&.first || V_ERR_UNSPECIFIED
        find_faults.tap { it << [number, 0, message] unless it.assoc(number) }
      end

      def find_faults
        build_chain { |candidates| candidates.find { signed_by?(chain.last, it) } || candidates.first }
        top = chain.size - 1
        [*trust_fault].map { [it, top] } + top.downto(0).flat_map { |depth| faults_at(depth).map { [it, depth] } }
      end

      # The block picks the next issuer from those of the right name, of which the trusted and the newest come first.
      def build_chain
        @chain = chain.first(1)
        until self_signed?(chain.last) || chain.size > MAX_LENGTH
          name = chain.last.issuer
          candidates = [trusted(name), @untrusted.select { it.subject == name }].flat_map { it.sort_by(&:not_after).reverse }
          @chain << (yield(candidates.reject { chain.include?(it) }) or break)
        end
      end

      def trusted(name) = @store.__send__(:certificates_named, name)
      def self_signed?(certificate) = certificate.subject == certificate.issuer && signed_by?(certificate, certificate)

      def signed_by?(certificate, issuer)
        certificate.verify(issuer.public_key)
      rescue NotImplementedError, PKey::PKeyError
        false
      end

      def trust_fault
        top = chain.last
        is_trusted = trusted(top.subject).include?(top)
        if !self_signed?(top)
          is_trusted && !chain.one? ? V_ERR_UNABLE_TO_GET_ISSUER_CERT : V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY
        elsif !is_trusted
          chain.one? ? V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT : V_ERR_SELF_SIGNED_CERT_IN_CHAIN
        end
      end

      def faults_at(depth)
        certificate, issuer = chain[depth, 2]
        now = @store.__send__(:now)
        [
          (V_ERR_UNHANDLED_CRITICAL_EXTENSION if certificate.extensions.any? { it.critical? && !UNDERSTOOD.include?(it.oid) }),
          (authority_fault(certificate, depth) if depth.positive?),
          (V_ERR_INVALID_PURPOSE unless allows?(certificate, @store.__send__(:usage))),
          (V_ERR_CERT_SIGNATURE_FAILURE if issuer && !signed_by?(certificate, issuer)),
          (V_ERR_CERT_NOT_YET_VALID if now < certificate.not_before),
          (V_ERR_CERT_HAS_EXPIRED if now >= certificate.not_after)
        ].compact
      end

      def allows?(certificate, usage)
        allowed = usage && certificate.find_extension("extendedKeyUsage") or return true
        ASN1.decode(allowed.value_der).any? { it.value == usage }
      end

      def authority_fault(certificate, depth)
        constraints, usage, names = %w[basicConstraints keyUsage nameConstraints].map { certificate.find_extension(it)&.value }
        old_root = certificate.version.zero? && self_signed?(certificate)
        return V_ERR_INVALID_CA unless old_root || constraints&.start_with?("CA:TRUE")
        return V_ERR_INVALID_CA if usage && !usage.include?("Certificate Sign")
        return V_ERR_UNSUPPORTED_CONSTRAINT_TYPE if names

        limit = constraints&.[](/pathlen:(\d+)/, 1)
        V_ERR_PATH_LENGTH_EXCEEDED if limit && chain[1...depth].count { it.subject != it.issuer } > limit.to_i
      end
    end
  end
end
