# frozen_string_literal: true

module OpenSSL
  # Node wants the key and the IV at once, so a message begins only when its first bytes come.
  class Cipher
    class AuthTagError < CipherError; end

    def self.ciphers = Native::CipherRun.names

    attr_reader :key_len, :iv_len, :block_size

    def initialize(name)
      @name, @mode, @key_len, @iv_len, @block_size = Native::CipherRun.describe(String.new(name).downcase)
      raise CipherError, "unsupported cipher algorithm: #{name}" unless @name

      @pads = true
    end

    def initialize_copy(_other)
      raise NotImplementedError, "a Cipher cannot be copied in the middle of a message" if @run
    end

    def name = @name.sub(/\Aid-aes/, "aes-").upcase.sub("CHACHA20", "ChaCha20").sub("POLY", "Poly")
    def inspect = Native.address(self)
    def authenticated? = %w[gcm ccm ocb].include?(@mode) || @name == "chacha20-poly1305"

    def encrypt = direct(true)
    def decrypt = direct(false)

    def reset
      @run = @finished = nil
      self
    end

    def key=(key)
      @key = sized(key, key_len, "key")
      reset
    end

    def iv=(iv)
      @iv = sized(iv, iv_len, "iv")
      reset
    end

    def key_len=(length)
      raise CipherError, "invalid key length" unless length == key_len
    end

    def iv_len=(length)
      check_authenticated
      @iv_len = Integer(length)
    end

    def padding=(padding)
      @pads = Integer(padding) != 0
    end

    def auth_tag_len=(length)
      check_authenticated
      @tag_length = Integer(length)
    end

    def ccm_data_len=(length)
      @message_length = Integer(length)
    end

    def auth_data=(data)
      check_authenticated
      run.authenticate(data, @message_length)
    end

    def auth_tag=(tag)
      check_authenticated
      @tag = Native.bytes(tag)
      @run.tag = @tag if @run && @mode == "ccm"
    end

    def auth_tag(length = @tag_length || 16)
      check_authenticated
      raise CipherError, "retrieving the authentication tag failed" unless @finished && length.between?(1, 16)

      @finished.tag.byteslice(0, length)
    end

    def update(data, buffer = nil)
      output = run.update(data)
      buffer ? buffer.replace(output) : output
    end

    def final
      current = run
      current.pads = @pads unless authenticated?
      return current.finish if @encrypts || !authenticated?

      begin
        current.tag = @tag if @tag && @mode != "ccm"
        current.finish
      rescue CipherError
        raise AuthTagError, "AEAD authentication tag verification failed"
      end
    ensure
      @finished = current
      @run = @tag = nil
    end

    # OpenSSL's EVP_BytesToKey.
    def pkcs5_keyivgen(pass, salt = nil, iterations = 2048, digest = "MD5")
      raise CipherError, "salt must be an 8-octet string" if salt && salt.bytesize != 8
      raise ArgumentError, "iterations must be a positive integer" unless iterations.positive?

      material = block = "".b
      while material.bytesize < key_len + iv_len
        block += Native.bytes(pass) + Native.bytes(salt || "")
        iterations.times { block = Digest.new(digest, block).digest }
        material += block
      end
      self.key, self.iv = material.unpack("a#{key_len}a#{iv_len}")
      nil
    end

    private

    def direct(encrypts)
      @encrypts = encrypts
      reset
    end

    def sized(string, length, what)
      Native.bytes(string).tap { raise ArgumentError, "#{what} must be #{length} bytes" unless it.bytesize == length }
    end

    def check_authenticated
      raise CipherError, "AEAD not supported by this cipher" unless authenticated?
    end

    # RFC 3394 and RFC 5649 give key wrapping its own.
    def default_iv = @mode != "wrap" ? "\0" * iv_len : iv_len == 4 ? "\xA6\x59\x59\xA6".b : "\xA6".b * iv_len

    def run = @run ||= begin_message

    def begin_message
      raise CipherError, "key not set" unless @key
      # To start again would repeat the key stream.
      raise CipherError, "set a new IV after final" if @finished && @mode != "ecb" && (@encrypts || authenticated?)
      raise CipherError, "iv not set" if !@iv && authenticated?

      tag_length = (@tag&.bytesize || @tag_length || 16 if authenticated?)
      tag_length = 16 if @encrypts && @mode == "gcm"
      run = Native::CipherRun.new(@name, @encrypts, @key, @iv || default_iv, tag_length)
      run.pads = @pads unless authenticated?
      run.tag = @tag if @tag && @mode == "ccm"
      run
    end
  end
end
