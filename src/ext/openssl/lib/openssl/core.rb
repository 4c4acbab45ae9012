# frozen_string_literal: true

require "digest"
require "openssl/native.so"

module OpenSSL
  major, minor, patch = Native.version.scan(/\d+/).map(&:to_i)
  OPENSSL_VERSION = OPENSSL_LIBRARY_VERSION = "OpenSSL #{Native.version}".freeze
  OPENSSL_VERSION_NUMBER = major << 28 | minor << 20 | patch << 4
  OPENSSL_FIPS = false

  def self.fips_mode = false
  def self.errors = []

  module Native
    def self.bytes(string) = String.new(string).force_encoding(Encoding::BINARY)
    def self.der(object) = bytes(object.respond_to?(:to_der) ? object.to_der : object)
    def self.decoded(object) = object.is_a?(ASN1::ASN1Data) ? object : ASN1.decode(object)
    def self.pem(label, der) = "-----BEGIN #{label}-----\n#{[der].pack("m48")}-----END #{label}-----\n"

    # For the `inspect` of objects that hold secrets.
    def self.address(object) = Kernel.instance_method(:to_s).bind_call(object)

    def self.check_type(object, type)
      object.is_a?(type) ? object : raise(TypeError, "wrong argument type #{object.class} (expected #{type})")
    end
  end
  private_constant :Native

  module Random
    class RandomError < OpenSSLError; end

    module_function

    def random_bytes(count) = ::Random.urandom(count)
    def pseudo_bytes(count) = ::Random.urandom(count)
    def status? = true
  end

  autoload :ASN1, "openssl/core/asn1"
end

%w[digest bn cipher pkey name extension certificate store context client_hello socket].each { require "openssl/core/#{it}" }
