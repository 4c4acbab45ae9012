# frozen_string_literal: true

module OpenSSL
  module X509
    class ExtensionError < OpenSSLError; end

    # In the order of their bits.
    KEY_USAGES = Ractor.make_shareable({
      "digitalSignature" => "Digital Signature", "nonRepudiation" => "Non Repudiation",
      "keyEncipherment" => "Key Encipherment", "dataEncipherment" => "Data Encipherment", "keyAgreement" => "Key Agreement",
      "keyCertSign" => "Certificate Sign", "cRLSign" => "CRL Sign", "encipherOnly" => "Encipher Only",
      "decipherOnly" => "Decipher Only"
    })
    NAME_TAGS = { "email" => 1, "DNS" => 2, "URI" => 6, "IP" => 7 }.freeze
    private_constant :KEY_USAGES, :NAME_TAGS

    class Extension
      attr_reader :value_der
      attr_writer :critical

      def initialize(oid, value = nil, critical = false)
        if value.nil?
          id, *flag, content = Native.decoded(oid).value
          oid, value, critical = id.value, content.value, flag.first&.value
        end
        self.oid, self.value, self.critical = oid, value, critical
      rescue ASN1::ASN1Error, NoMethodError
        raise ExtensionError, "invalid extension"
      end

      def oid = @oid.dup
      def critical? = @critical ? true : false

      def oid=(name)
        @oid = ASN1.ObjectId(name).then { it.sn || it.oid }
      end

      def value=(der)
        @value_der = Native.der(der)
      end

      def to_der = ASN1.Sequence([ASN1.ObjectId(@oid), (ASN1.Boolean(true) if critical?), ASN1.OctetString(value_der)].compact).to_der

      def value
        describe(ASN1.decode(value_der).value) || printable
      rescue ASN1::ASN1Error, NoMethodError
        printable
      end

      private

      def printable = value_der.gsub(/[^ -~\r\n]/n, ".")
      def hex(bytes) = bytes.unpack1("H*").upcase.scan(/../).join(":")

      def describe(content)
        case @oid
        when "basicConstraints"
          limit = content.grep(ASN1::Integer).first
          "CA:#{content.first&.value == true ? "TRUE" : "FALSE"}#{", pathlen:#{limit.value}" if limit}"
        when "keyUsage" then KEY_USAGES.values.zip(content.unpack1("B*").chars).filter_map { _1 if _2 == "1" }.join(", ")
        when "extendedKeyUsage" then content.map { it.ln || it.oid }.join(", ")
        when "subjectKeyIdentifier" then hex(content)
        when "authorityKeyIdentifier" then content.find { it.tag.zero? }&.then { hex(it.value) }
        when "subjectAltName", "issuerAltName" then content.map { describe_name(it.tag, it.value) }.join(", ")
        when "nsComment" then content
        end
      end

      def describe_name(tag, value)
        return "DirName:#{Name.new(value.first)}" if tag == 4
        return "#{NAME_TAGS.key(tag) || "othername"}:#{value.is_a?(String) ? value : "<unsupported>"}" unless tag == 7

        "IP Address:#{value.bytesize == 4 ? value.bytes.join(".") : value.unpack("n*").map { it.to_s(16).upcase }.join(":")}"
      end
    end

    class ExtensionFactory
      attr_accessor :issuer_certificate, :subject_certificate

      def initialize(issuer_certificate = nil, subject_certificate = nil)
        @issuer_certificate = issuer_certificate
        @subject_certificate = subject_certificate
      end

      def create_ext(oid, value, critical = false)
        name = ASN1.ObjectId(oid).sn || oid
        text = value.sub(/\Acritical\s*,\s*/) { (critical = true) && "" }
        der = text.start_with?("DER:") ? [text[4..].delete(":")].pack("H*") : encode(name, text, text.split(",").map(&:strip))
        Extension.new(name, der, critical)
      rescue ASN1::ASN1Error, ArgumentError, KeyError => error
        raise ExtensionError, "#{oid} = #{value}: #{error.message}"
      end

      private

      def encode(name, text, items)
        case name
        when "basicConstraints" then ASN1.Sequence(items.sort.filter_map { constraint(*it.split(":", 2).map(&:strip)) })
        when "keyUsage" then key_usage(items.map { KEY_USAGES.key(it) || (KEY_USAGES.fetch(it) && it) })
        when "extendedKeyUsage" then ASN1.Sequence(items.map { ASN1.ObjectId(it) })
        when "subjectKeyIdentifier" then ASN1.OctetString(text == "hash" ? key_id(subject_certificate) : [text.delete(":")].pack("H*"))
        when "authorityKeyIdentifier" then authority(items)
        when "subjectAltName", "issuerAltName" then ASN1.Sequence(items.map { general_name(*it.split(":", 2).map(&:strip)) })
        when "nsComment" then ASN1.IA5String(text)
        else raise ArgumentError, "unknown extension name"
        end
      end

      def constraint(name, value)
        return ASN1.Integer(Integer(value)) if name == "pathlen"
        raise ArgumentError, "invalid name" unless name == "CA"

        ASN1.Boolean(true) if { "TRUE" => true, "FALSE" => false }.fetch(value.upcase)
      end

      def key_usage(names)
        bits = KEY_USAGES.keys.map { names.include?(it) ? "1" : "0" }.join.sub(/0+\z/, "")
        ASN1.BitString([bits].pack("B*")).tap { it.unused_bits = -bits.size % 8 }
      end

      def key_id(certificate)
        raise ArgumentError, "no certificate" unless certificate

        Digest.new("SHA1", certificate.public_key.raw_public_key).digest
      end

      def authority(items)
        issuer = issuer_certificate or raise ArgumentError, "no issuer certificate"
        fields = []
        fields << ASN1.OctetString(issuer.subject_key_identifier || key_id(issuer), 0, :IMPLICIT) if items.any?(/\Akeyid/)
        if items.include?("issuer:always") || fields.empty?
          fields << ASN1.Sequence([ASN1.Sequence([issuer.issuer], 4, :IMPLICIT)], 1, :IMPLICIT)
          fields << ASN1.Integer(issuer.serial, 2, :IMPLICIT)
        end
        ASN1.Sequence(fields)
      end

      def general_name(kind, value)
        tag = NAME_TAGS.fetch(kind.sub(/\.\d+\z/, ""))
        ASN1.OctetString(tag == 7 ? IPAddr.new(value).hton : value, tag, :IMPLICIT)
      end
    end
  end
end
