# frozen_string_literal: true

module OpenSSL
  module X509
    class CertificateError < OpenSSLError; end

    class Certificate
      PEM = /-----BEGIN (?:X509 )?CERTIFICATE-----([^-]*)-----END/n
      private_constant :PEM

      def self.load(data)
        bytes = Native.bytes(data)
        bodies = bytes.scan(PEM)
        bodies.empty? ? [new(bytes)] : bodies.map { |(body)| new(body.unpack1("m")) }
      end

      attr_reader :version, :serial, :subject, :issuer, :not_before, :not_after

      def initialize(data = nil)
        @version, @serial, @subject, @issuer, @extensions = 0, BN.new(0), Name.new, Name.new, []
        return if data.nil?

        bytes = data.respond_to?(:read) ? Native.bytes(data.read) : Native.der(data)
        parse(bytes.start_with?("\x30\x81".b, "\x30\x82".b, "\x30\x83".b) ? bytes : bytes[PEM, 1].unpack1("m"))
      rescue ASN1::ASN1Error, NameError, ExtensionError, NoMethodError, ArgumentError
        raise CertificateError, "not a certificate in PEM or DER"
      end

      def version=(version)
        raise CertificateError, "version must be >= 0!" if version.negative?

        edit { @version = version }
      end

      def serial=(serial)
        edit { @serial = BN.new(serial) }
      end

      def subject=(name)
        edit { @subject = Native.check_type(name, Name).dup }
      end

      def issuer=(name)
        edit { @issuer = Native.check_type(name, Name).dup }
      end

      def not_before=(time)
        edit { @not_before = Time.at(time.to_i).utc }
      end

      def not_after=(time)
        edit { @not_after = Time.at(time.to_i).utc }
      end

      def public_key = @key ? PKey.read(@key) : raise(CertificateError, "no public key")

      def public_key=(key)
        edit { @key = Native.check_type(key, PKey::PKey).public_to_der }
      end

      def extensions = @extensions.map(&:dup)

      def extensions=(list)
        edit { @extensions = list.map { Native.check_type(it, Extension).dup } }
      end

      def add_extension(extension)
        self.extensions += [extension]
        extension
      end

      def signature_algorithm = @algorithm ? @algorithm.value[0].then { it.ln || it.oid } : "NULL"
      def check_private_key(key) = public_key.compare?(key)

      def sign(key, digest)
        hash = digest && Digest.new(digest).name
        name = { PKey::RSA => "RSA-#{hash}", PKey::EC => "ecdsa-with-#{hash}" }.fetch(key.class) { key.oid }
        edit { @algorithm = ASN1.Sequence([ASN1.ObjectId(name), (ASN1.Null(nil) if key.is_a?(PKey::RSA))].compact) }
        @signature = key.sign(hash, tbs_bytes)
        self
      rescue ASN1::ASN1Error, PKey::PKeyError => error
        raise CertificateError, error.message
      end

      def verify(key)
        return false unless @signature

        name = @algorithm.value[0].value
        raise NotImplementedError, "unsupported signature algorithm: #{name}" unless name.match?(/SHA\d+\z|\AED/)

        key.verify(name[/SHA\d+\z/], @signature, tbs_bytes)
      rescue PKey::PKeyError
        false
      end

      def tbs_bytes
        return @signed_part.to_der if @signed_part
        raise CertificateError, "the certificate is incomplete" unless @algorithm && @key && @not_before && @not_after

        validity = [@not_before, @not_after].map { it.year.between?(1950, 2049) ? ASN1.UTCTime(it) : ASN1.GeneralizedTime(it) }
        fields = [ASN1.Integer(@serial), @algorithm, @issuer, ASN1.Sequence(validity), @subject, @key]
        fields.unshift(ASN1.Integer(@version, 0, :EXPLICIT)) unless @version.zero?
        fields.push(ASN1.Sequence(@extensions, 3, :EXPLICIT)) if @extensions.any?
        ASN1.Sequence(fields).to_der
      end

      def to_der = @der&.dup || ASN1.Sequence([tbs_bytes, @algorithm, ASN1.BitString(@signature)]).to_der
      def to_pem = Native.pem("CERTIFICATE", to_der)
      alias to_s to_pem

      # OpenSSL's layout, without the bytes of the key and of the signature.
      def to_text
        time = ->(moment) { moment&.strftime("%b %e %T %Y GMT") }
        details = extensions.map do |extension|
          "            #{ASN1.ObjectId(extension.oid).ln || extension.oid}: #{"critical" if extension.critical?}\n" \
            "                #{extension.value}\n"
        end
        <<~TEXT
          Certificate:
              Data:
                  Version: #{version + 1} (0x#{version})
                  Serial Number: #{serial} (0x#{serial.to_i.to_s(16)})
                  Signature Algorithm: #{signature_algorithm}
                  Issuer: #{issuer.to_s(Name::COMPAT)}
                  Validity
                      Not Before: #{time.(not_before)}
                      Not After : #{time.(not_after)}
                  Subject: #{subject.to_s(Name::COMPAT)}
                  Subject Public Key Info:
                      Public Key Algorithm: #{public_key.oid if @key}
          #{"        X509v3 extensions:\n#{details.join}" if details.any?}    Signature Algorithm: #{signature_algorithm}
        TEXT
      end

      def ==(other) = other.is_a?(Certificate) && to_der == other.to_der

      private

      def edit
        yield
        @der = @signed_part = nil
      end

      def parse(der)
        signed, @algorithm, signature = ASN1.decode(der).value
        fields = signed.value.dup
        @version = fields.shift.value[0].value.to_i if fields[0].tag_class == :CONTEXT_SPECIFIC
        serial, _, issuer, validity, subject, key, *optional = fields
        @serial, @issuer, @subject, @key = serial.value, Name.new(issuer), Name.new(subject), key
        @not_before, @not_after = validity.value.map(&:value)
        @extensions = optional.select { it.tag == 3 }.flat_map { it.value[0].value }.map { Extension.new(it) }
        @der, @signed_part, @signature = der, signed, signature.value
      end
    end
  end
end
