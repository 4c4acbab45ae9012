# frozen_string_literal: true

module OpenSSL
  module ASN1
    class ObjectId
      # The number, the short name and, where it differs, the long one.
      KNOWN = Ractor.make_shareable(<<~TABLE.lines(chomp: true).map { it.split(" ", 3) })
        2.5.4.3 CN commonName
        2.5.4.4 SN surname
        2.5.4.5 serialNumber
        2.5.4.6 C countryName
        2.5.4.7 L localityName
        2.5.4.8 ST stateOrProvinceName
        2.5.4.9 street streetAddress
        2.5.4.10 O organizationName
        2.5.4.11 OU organizationalUnitName
        2.5.4.12 title
        2.5.4.13 description
        2.5.4.15 businessCategory
        2.5.4.17 postalCode
        2.5.4.42 GN givenName
        2.5.4.46 dnQualifier
        2.5.4.97 organizationIdentifier
        0.9.2342.19200300.100.1.1 UID userId
        0.9.2342.19200300.100.1.25 DC domainComponent
        1.2.840.113549.1.9.1 emailAddress
        2.5.29.14 subjectKeyIdentifier X509v3 Subject Key Identifier
        2.5.29.15 keyUsage X509v3 Key Usage
        2.5.29.17 subjectAltName X509v3 Subject Alternative Name
        2.5.29.18 issuerAltName X509v3 Issuer Alternative Name
        2.5.29.19 basicConstraints X509v3 Basic Constraints
        2.5.29.30 nameConstraints X509v3 Name Constraints
        2.5.29.31 crlDistributionPoints X509v3 CRL Distribution Points
        2.5.29.32 certificatePolicies X509v3 Certificate Policies
        2.5.29.35 authorityKeyIdentifier X509v3 Authority Key Identifier
        2.5.29.37 extendedKeyUsage X509v3 Extended Key Usage
        2.16.840.1.113730.1.13 nsComment Netscape Comment
        1.3.6.1.5.5.7.1.1 authorityInfoAccess Authority Information Access
        1.3.6.1.5.5.7.48.1 OCSP
        1.3.6.1.5.5.7.48.2 caIssuers CA Issuers
        1.3.6.1.5.5.7.3.1 serverAuth TLS Web Server Authentication
        1.3.6.1.5.5.7.3.2 clientAuth TLS Web Client Authentication
        1.3.6.1.5.5.7.3.3 codeSigning Code Signing
        1.3.6.1.5.5.7.3.4 emailProtection E-mail Protection
        1.3.6.1.5.5.7.3.8 timeStamping Time Stamping
        1.3.6.1.5.5.7.3.9 OCSPSigning OCSP Signing
        1.2.840.113549.1.1.1 rsaEncryption
        1.2.840.113549.1.1.5 RSA-SHA1 sha1WithRSAEncryption
        1.2.840.113549.1.1.10 RSASSA-PSS rsassaPss
        1.2.840.113549.1.1.11 RSA-SHA256 sha256WithRSAEncryption
        1.2.840.113549.1.1.12 RSA-SHA384 sha384WithRSAEncryption
        1.2.840.113549.1.1.13 RSA-SHA512 sha512WithRSAEncryption
        1.2.840.10045.2.1 id-ecPublicKey
        1.2.840.10045.4.1 ecdsa-with-SHA1
        1.2.840.10045.4.3.2 ecdsa-with-SHA256
        1.2.840.10045.4.3.3 ecdsa-with-SHA384
        1.2.840.10045.4.3.4 ecdsa-with-SHA512
        1.2.840.10045.3.1.7 prime256v1
        1.3.132.0.10 secp256k1
        1.3.132.0.34 secp384r1
        1.3.132.0.35 secp521r1
        1.3.101.110 X25519
        1.3.101.111 X448
        1.3.101.112 ED25519
        1.3.101.113 ED448
        1.3.14.3.2.26 SHA1 sha1
        2.16.840.1.101.3.4.2.1 SHA256 sha256
        2.16.840.1.101.3.4.2.2 SHA384 sha384
        2.16.840.1.101.3.4.2.3 SHA512 sha512
      TABLE
      BY_NAME = KNOWN.flat_map { |row| row.map { [it, row] } }.to_h.freeze
      private_constant :KNOWN, :BY_NAME

      def self.from_content(bytes)
        raise ASN1Error, "invalid object encoding" unless bytes.getbyte(-1)&.<(128)

        first, *rest = bytes.unpack("w*")
        number = [*(first < 80 ? first.divmod(40) : [2, first - 80]), *rest].join(".")
        new(BY_NAME[number]&.at(1)&.dup || number)
      end

      def oid
        BY_NAME[value]&.first&.dup || value[/\A[0-2](?:\.\d+)+\z/] or raise ASN1Error, "invalid OBJECT ID: #{value}"
      end

      def sn = BY_NAME[value]&.at(1)&.dup
      def ln = BY_NAME[value]&.last&.dup
      alias short_name sn
      alias long_name ln
      def ==(other) = other.is_a?(ObjectId) && oid == other.oid

      private def content
        first, second, *rest = oid.split(".").map(&:to_i)
        [first * 40 + second, *rest].pack("w*")
      end
    end
  end
end
