# frozen_string_literal: true

module OpenSSL
  class Digest < ::Digest::Class
    class DigestError < OpenSSLError; end

    # The lengths of the digest and of a block.
    ALGORITHMS = Ractor.make_shareable({
      "MD5" => [16, 64], "RIPEMD160" => [20, 64], "SHA1" => [20, 64], "SHA224" => [28, 64], "SHA256" => [32, 64],
      "SHA384" => [48, 128], "SHA512" => [64, 128], "SHA512-224" => [28, 128], "SHA512-256" => [32, 128],
      "SHA3-224" => [28, 144], "SHA3-256" => [32, 136], "SHA3-384" => [48, 104], "SHA3-512" => [64, 72],
      "BLAKE2b512" => [64, 128], "BLAKE2s256" => [32, 64], "SM3" => [32, 64]
    })
    NAMES = Ractor.make_shareable(ALGORITHMS.keys.to_h { [it.upcase.delete("-"), it] })
    private_constant :ALGORITHMS, :NAMES

    def self.digests = ALGORITHMS.keys.map(&:downcase)

    def initialize(algorithm, data = nil)
      given = algorithm.is_a?(OpenSSL::Digest) ? algorithm.name : String.new(algorithm)
      @name = NAMES[given.upcase.sub(/\A(?:RSA-)?SHA2-/, "SHA").delete_prefix("RSA-").delete("-/")] or
        raise DigestError, "unsupported digest algorithm: #{given}"
      reset
      update(data) unless data.nil?
    end

    def initialize_copy(_other) = @hasher = @hasher.copy

    def name = @name.dup
    def digest_length = ALGORITHMS[@name][0]
    def block_length = ALGORITHMS[@name][1]

    def reset
      @hasher = Native::Hasher.digest(@name)
      self
    end

    def update(data)
      @hasher.update(data)
      self
    end
    alias << update

    private def finish = @hasher.result
  end

  class HMACError < OpenSSLError; end

  class HMAC
    def initialize(key, algorithm)
      digest = Digest.new(algorithm)
      @keyed = Native::Hasher.hmac(digest.name, digest.block_length, key)
      reset
    end

    def initialize_copy(_other) = @hasher = @hasher.copy

    def reset
      @hasher = @keyed.copy
      self
    end

    def update(data)
      @hasher.update(data)
      self
    end
    alias << update

    def digest = @hasher.result
    def hexdigest = digest.unpack1("H*")
    alias to_s hexdigest
    alias inspect hexdigest
  end

  module KDF
    module_function

    def pbkdf2_hmac(pass, salt:, iterations:, length:, hash:)
      Native.pbkdf2(pass, salt, iterations, length, Digest.new(hash).name)
    end

    def hkdf(ikm, salt:, info:, length:, hash:) = Native.hkdf(ikm, salt, info, length, Digest.new(hash).name)

    # A parameter cannot be named N.
    def scrypt(pass, **options)
      names = %i[salt N r p length]
      { "missing" => names - options.keys, "unknown" => options.keys - names }.each do |fault, keys|
        raise ArgumentError, "#{fault} keyword#{"s" if keys.size > 1}: #{keys.map(&:inspect).join(", ")}" if keys.any?
      end
      Native.scrypt(pass, *options.values_at(*names))
    end
  end
end
