# frozen_string_literal: true

module OpenSSL
  module PKey
    class << self
      def read(data, password = nil)
        data = data.respond_to?(:read) ? data.read : Native.der(data)
        key = Native.read_key(data, password) || (Native.read_key(data, yield(false)) if block_given?)
        wrap(key || raise(PKeyError, "Could not parse PKey"))
      end

      def generate_key(algorithm, options = nil)
        options = (options || {}).transform_keys(&:to_s)
        bits = Integer(options.delete("rsa_keygen_bits") || 2048)
        exponent = Integer(options.delete("rsa_keygen_pubexp") || 65_537)
        curve = options.delete("ec_paramgen_curve")
        raise PKeyError, "unsupported option: #{options.keys.first}" if options.any?

        wrap(Native.generate_key(String.new(algorithm).downcase, bits, exponent, curve))
      end

      def new_raw_private_key(type, bytes)
        read(ASN1.Sequence([ASN1.Integer(0), raw_algorithm(type), ASN1.OctetString(ASN1.OctetString(bytes).to_der)]))
      end

      def new_raw_public_key(type, bytes) = read(ASN1.Sequence([raw_algorithm(type), ASN1.BitString(bytes)]))

      private

      def raw_algorithm(type) = ASN1.Sequence([ASN1.ObjectId(type.to_s.upcase)])

      def wrap(description)
        { "rsa" => RSA, "ec" => EC, "dsa" => DSA, "dh" => DH }.fetch(description[1], PKey).allocate.__send__(:adopt, description)
      end
    end

    class PKey
      PADDINGS = { "pkcs1" => 1, "none" => 3, "oaep" => 4, "pss" => 6 }.freeze
      SALT_LENGTHS = { "digest" => -1, "auto" => -2, "max" => -2 }.freeze
      private_constant :PADDINGS, :SALT_LENGTHS

      def initialize(data = nil, password = nil, &)
        raise ArgumentError, "#{self.class}.new cannot be called without arguments" if data.nil?

        key = OpenSSL::PKey.read(data, password, &)
        raise PKeyError, "incorrect pkey type: #{key.oid}" unless is_a?(key.class)

        adopt(key.description)
      end

      def oid = ASN1.decode(public_to_der).value[0].value[0].value
      def inspect = "#{Native.address(self).chop} oid=#{oid}>"
      def compare?(other) = public_to_der == other.public_to_der

      def public_to_der = write("spki", false)
      def public_to_pem = write("spki", true)
      def private_to_der(cipher = nil, password = nil) = write("pkcs8", false, cipher, password)
      def private_to_pem(cipher = nil, password = nil) = write("pkcs8", true, cipher, password)
      def raw_public_key = ASN1.decode(public_to_der).value[1].value
      def raw_private_key = ASN1.decode(ASN1.decode(private_to_der).value[2].value).value

      def sign(digest, data, options = nil)
        raise ArgumentError, "private key is needed" unless secret?

        Native.sign(der, digest && Digest.new(digest).name, data, padding(options, digest))
      end

      def verify(digest, signature, data, options = nil)
        Native.verify(der, digest && Digest.new(digest).name, data, signature, padding(options, digest))
      end

      def derive(peer) = Native.derive(der, Native.check_type(peer, PKey).der)
      def encrypt(data, options = nil) = Native.apply_rsa(der, :publicEncrypt, data, padding(options))
      def decrypt(data, options = nil) = Native.apply_rsa(der, :privateDecrypt, data, padding(options))
      def sign_raw(digest, data, options = nil) = Native.apply_rsa(raw(digest), :privateEncrypt, data, padding(options))
      def verify_recover(digest, data, options = nil) = Native.apply_rsa(raw(digest), :publicDecrypt, data, padding(options))
      def verify_raw(digest, signature, data, options = nil) = verify_recover(digest, signature, options) == data.b

      protected

      attr_reader :description

      def der = description[0]

      private

      def adopt(description)
        @description = Ractor.make_shareable(description)
        self
      end

      def secret? = description[2]

      def raw(digest)
        digest.nil? && is_a?(RSA) ? der : raise(NotImplementedError, "signing a finished digest is not supported: use sign")
      end

      def write(container, pem, cipher = nil, password = nil)
        cipher = cipher.name if cipher.is_a?(Cipher)
        raise PKeyError, "a password is needed" if cipher && !password

        Native.write_key(der, container, pem, cipher, password).tap { it.force_encoding(Encoding::US_ASCII) if pem }
      end

      def padding(options, digest = nil)
        return is_a?(RSA) ? [1] : [] if options.nil?

        options = options.to_h { |name, value| [name.to_s, value.to_s] }
        mode, salt, hash, mask = %w[rsa_padding_mode rsa_pss_saltlen rsa_oaep_md rsa_mgf1_md].map { options.delete(it) }
        raise PKeyError, "unsupported option: #{options.keys.first}" if options.any?
        if mask && Digest.new(mask).name != Digest.new(hash || digest || "SHA1").name
          raise NotImplementedError, "MGF1 must use the same digest as the padding"
        end

        mode = PADDINGS.fetch(mode || "pkcs1") { raise PKeyError, "unsupported padding mode" }
        [mode, salt && (SALT_LENGTHS[salt] || Integer(salt)), hash && Digest.new(hash).name]
      end
    end

    # The formats that RSA and EC had before PKCS #8.
    module Traditional
      def public? = true
      def private? = secret?
      def to_der = secret? ? write(container, false) : public_to_der
      def export(cipher = nil, password = nil) = secret? ? write(container, true, cipher, password) : public_to_pem
      alias to_pem export
    end
    private_constant :Traditional

    class RSA < PKey
      include Traditional
      alias to_s export

      def n = number(0)
      def e = number(1)
      def d = number(2)
      def p = number(3)
      def q = number(4)
      def dmp1 = number(5)
      def dmq1 = number(6)
      def iqmp = number(7)

      def sign_pss(digest, data, salt_length:, mgf1_hash:) = sign(digest, data, pss(salt_length, mgf1_hash))

      def verify_pss(digest, signature, data, salt_length:, mgf1_hash:)
        verify(digest, signature, data, pss(salt_length, mgf1_hash))
      end

      private

      def container = "pkcs1"
      def pss(salt, mask) = { rsa_padding_mode: "pss", rsa_pss_saltlen: salt, rsa_mgf1_md: Digest.new(mask).name }
      def number(index) = ASN1.decode(write(container, false)).value[secret? ? index + 1 : index]&.value
    end

    class EC < PKey
      include Traditional

      class Group
        class Error < OpenSSLError; end

        DEGREES = { "prime256v1" => 256, "secp256k1" => 256, "secp384r1" => 384, "secp521r1" => 521 }.freeze
        private_constant :DEGREES

        attr_reader :curve_name

        def initialize(curve)
          @curve_name = curve.is_a?(Group) ? curve.curve_name : curve.to_s
          raise Error, "unknown curve name" unless DEGREES.key?(@curve_name)
        end

        def degree = DEGREES[curve_name]
        def point_conversion_form = :uncompressed
        def to_der = ASN1.ObjectId(curve_name).to_der
        def ==(other) = other.is_a?(Group) && curve_name == other.curve_name
        alias eql? ==
      end

      class Point
        class Error < OpenSSLError; end

        attr_reader :group

        def initialize(group, encoded)
          @group = group
          @encoded = encoded.is_a?(BN) ? encoded.to_s(2) : Native.bytes(encoded)
          raise NotImplementedError, "compressed points are not supported" unless @encoded.start_with?("\4")
        end

        def to_octet_string(form)
          form == :uncompressed ? @encoded.dup : raise(NotImplementedError, "compressed points are not supported")
        end

        def ==(other) = other.is_a?(Point) && group == other.group && @encoded == other.to_octet_string(:uncompressed)
      end

      def self.generate(curve)
        OpenSSL::PKey.generate_key("EC", ec_paramgen_curve: curve.is_a?(Group) ? curve.curve_name : curve)
      end

      def initialize(source = nil, password = nil, &)
        is_curve = source.is_a?(Group) || (source.is_a?(String) && source.b.match?(/\A[\w-]+\z/))
        is_curve ? raise(NotImplementedError, "a key cannot be made in steps: use OpenSSL::PKey::EC.generate") : super
      end

      def group = Group.new(description[3])
      def public_key = Point.new(group, raw_public_key)
      def private_key = (BN.new(ASN1.decode(to_der).value[1].value, 2) if secret?)
      alias private_key? private?
      alias public_key? public?

      private def container = "sec1"
    end

    class DSA < PKey; end
    class DH < PKey; end
  end
end
