require "openssl"

# A key and its certificate, which can issue others.
Identity = Struct.new(:key, :cert) do
  def self.make(name, issuer: nil, valid: Time.now - 60..Time.now + 3600, **extensions)
    key = OpenSSL::PKey::EC.generate("prime256v1")
    cert = OpenSSL::X509::Certificate.new
    cert.version = 2
    cert.serial = name.sum
    cert.subject = OpenSSL::X509::Name.parse("/O=Test/CN=#{name}")
    cert.issuer = issuer ? issuer.cert.subject : cert.subject
    cert.public_key = key
    cert.not_before, cert.not_after = valid.begin, valid.end
    factory = OpenSSL::X509::ExtensionFactory.new(issuer&.cert || cert, cert)
    extensions.each { |oid, value| cert.add_extension(factory.create_extension(oid.to_s, value)) }
    new(key, cert.sign(issuer&.key || key, "SHA256"))
  end

  def self.authority(name, **) = make(name, basicConstraints: "critical,CA:TRUE", keyUsage: "keyCertSign, cRLSign", **)

  def issue(name, **) = Identity.make(name, issuer: self, **)
  def store = OpenSSL::X509::Store.new.add_cert(cert)
end

def attempt
  p yield
rescue StandardError => error
  puts "#{error.class}: #{error.message.sub(/ returned=.*error:/, ":")}"
end
