require_relative "support/authority"

def hex(bytes) = bytes.unpack1("H*")

%w[md5 SHA1 sha-256 SHA512-256 sha3-256 BLAKE2b512 RIPEMD160].each do |name|
  digest = OpenSSL::Digest.new(name, "ab")
  p [digest.name, digest.digest_length, digest.block_length, digest.dup.update("c").hexdigest[0, 16], digest.hexdigest[0, 16]]
  p [OpenSSL::HMAC.hexdigest(name, "", "é"), OpenSSL::HMAC.hexdigest(name, "k" * 200, "é")].map { it[0, 16] }
end
hmac = OpenSSL::HMAC.new("key", OpenSSL::Digest::SHA256.new)
p [(hmac << "a").hexdigest, (hmac << "b").base64digest, hmac.reset.hexdigest].map { it[0, 12] }
p hex(OpenSSL::KDF.pbkdf2_hmac("pw", salt: "s", iterations: 10, length: 8, hash: "sha256"))
p hex(OpenSSL::KDF.hkdf("pw", salt: "s", info: "i", length: 8, hash: "sha256"))
p hex(OpenSSL::KDF.scrypt("pw", salt: "s", N: 16, r: 1, p: 1, length: 8))
p [OpenSSL::Random.random_bytes(5).size, OpenSSL.secure_compare("a", "a"), OpenSSL.secure_compare("a", "ab")]

def cipher(name, direction)
  OpenSSL::Cipher.new(name).public_send(direction).tap do
    it.key = "k" * it.key_len
    it.iv = "i" * it.iv_len
  end
end

%w[aes-128-cbc aes-256-ctr aes-128-ecb des-ede3-cbc aes-256-gcm chacha20-poly1305].each do |name|
  sealer, opener = cipher(name, :encrypt), cipher(name, :decrypt)
  sealer.auth_data = "header" if sealer.authenticated?
  sealed = sealer.update("a secret of ") + sealer.update("some length") + sealer.final
  opener.auth_tag, opener.auth_data = sealer.auth_tag, "header" if sealer.authenticated?
  p [sealer.name, sealer.block_size, hex(sealed)[0, 24], opener.update(sealed) + opener.final]
end
attempt { cipher("aes-256-gcm", :decrypt).tap { it.auth_tag = "x" * 16 }.final }
attempt { cipher("aes-256-gcm", :decrypt).final }
attempt { cipher("aes-128-cbc", :decrypt).tap { it.update("x" * 16) }.final rescue $!.class }
attempt { OpenSSL::Cipher.new("aes-128-cbc").key = "short" }
attempt { OpenSSL::Cipher.new("aes-128-cbc").encrypt.update("x") }
attempt { OpenSSL::Cipher::AES.new(128, :CBC).encrypt.tap { it.pkcs5_keyivgen("pw", "8 octets", 2) }.then { hex(it.final) } }

rsa = OpenSSL::PKey::RSA.new(1024)
public_rsa = OpenSSL::PKey::RSA.new(rsa.public_key.to_pem)
p [rsa.n.num_bits, rsa.e.to_i, rsa.p * rsa.q == public_rsa.n, rsa.private?, public_rsa.private?, public_rsa.d, rsa.oid]
p [rsa.to_pem, rsa.private_to_pem, public_rsa.to_pem].map { it.lines.first }
p [public_rsa.verify("SHA256", rsa.sign("SHA256", "m"), "m"), public_rsa.verify("SHA256", rsa.sign("SHA256", "m"), "n")]
pss = { salt_length: :digest, mgf1_hash: "SHA256" }
p public_rsa.verify_pss("SHA256", rsa.sign_pss("SHA256", "m", **pss), "m", **pss)
oaep = OpenSSL::PKey::RSA::PKCS1_OAEP_PADDING
p [rsa.private_decrypt(public_rsa.public_encrypt("m", oaep), oaep), public_rsa.public_decrypt(rsa.private_encrypt("m"))]
locked = rsa.private_to_pem(OpenSSL::Cipher.new("aes-128-cbc"), "password")
copies = [OpenSSL::PKey.read(locked, "password"), OpenSSL::PKey.read(rsa.to_der), Marshal.load(Marshal.dump(rsa))]
p copies.map { it.to_der == rsa.to_der }
p OpenSSL::PKey.read(public_rsa.to_der).private?
attempt { OpenSSL::PKey.read(locked, "wrong") rescue $!.class }

first, second = Array.new(2) { OpenSSL::PKey::EC.generate("secp384r1") }
p [first.group.curve_name, first.group.degree, first.dh_compute_key(second.public_key) == second.derive(first)]
edwards = OpenSSL::PKey.new_raw_private_key("ED25519", "k" * 32)
p [edwards.oid, hex(edwards.raw_public_key)[0, 16], hex(edwards.sign(nil, "m"))[0, 16], edwards.raw_private_key]

asn1 = OpenSSL::ASN1
der = asn1.Sequence([-129, 0, 128, 2**70].map { asn1.Integer(it) } + [
  asn1.ObjectId("1.2.840.99999"), asn1.Boolean(true), asn1.UTCTime(Time.utc(2030)), asn1.OctetString("x" * 300, 40, :EXPLICIT)
]).to_der
p [OpenSSL::Digest.hexdigest("MD5", der), asn1.decode(der).to_der == der, asn1.decode(der).first(7).map { it.value.to_s }]
p (0...der.size).step(7).map { |size| asn1.decode(der[0, size]) rescue $!.class }.uniq
p [OpenSSL::BN.new("0A1B", 16).to_s(2), 255.to_bn.to_s(16), 7.to_bn.mod_exp(5, 13).to_i, 3.to_bn.mod_inverse(7).to_i]

name = OpenSSL::X509::Name.new([%w[C NO], ["O", "Å, Inc"], %w[CN a/b]])
p [name.to_s, name.to_utf8, name.to_s(OpenSSL::X509::Name::RFC2253), name.hash, OpenSSL::X509::Name.new(name.to_der) == name]

root = Identity.authority("root", subjectKeyIdentifier: "01:02")
middle = Identity.authority("middle", issuer: root, basicConstraints: "CA:TRUE, pathlen:0", authorityKeyIdentifier: "keyid")
leaf = middle.issue("leaf", subjectAltName: "DNS:*.a.test, IP:127.0.0.1, IP:::1", extendedKeyUsage: "serverAuth")
[middle, leaf].each { puts OpenSSL::X509::Certificate.new(it.cert.to_pem).extensions.map(&:to_s) }
p [leaf.cert.signature_algorithm, leaf.cert.verify(middle.key), leaf.cert.verify(root.key), leaf.cert.check_private_key(leaf.key)]
p %w[b.a.test a.test c.b.a.test ::1 leaf].map { OpenSSL::SSL.verify_certificate_identity(leaf.cert, it) }
attempt { OpenSSL::X509::Certificate.new("junk") rescue $!.class }

deeper = Identity.authority("deeper", issuer: middle)
plain = root.issue("plain")
{
  good: [leaf, middle], incomplete: [leaf], self_signed: [Identity.make("alone")],
  forged: [Identity.authority("root").issue("forged")], expired: [root.issue("old", valid: Time.now - 9..Time.now - 5)],
  too_deep: [deeper.issue("far"), deeper, middle], no_authority: [plain.issue("child"), plain]
}.each do |label, (subject, *others)|
  store = root.store
  p [label, store.verify(subject.cert, others.map(&:cert)), store.error, store.error_string]
end
