# frozen_string_literal: true

module OpenSSL
  module ASN1
    class ASN1Error < OpenSSLError; end

    CLASSES = %i[UNIVERSAL APPLICATION CONTEXT_SPECIFIC PRIVATE].freeze
    private_constant :CLASSES

    class ASN1Data
      attr_accessor :value, :tag, :tag_class

      def indefinite_length = false

      def initialize(value, tag, tag_class)
        raise ASN1Error, "invalid tag class" unless CLASSES.include?(tag_class)

        @value, @tag, @tag_class = value, tag, tag_class
      end

      def to_der = frame(tag, tag_class, value.is_a?(Array), content)

      private

      def content = value.is_a?(Array) ? value.map { Native.der(it) }.join.b : Native.bytes(value)

      def frame(number, kind, constructed, body)
        first = CLASSES.index(kind) << 6 | (constructed ? 0x20 : 0)
        head = number < 31 ? [first | number].pack("C") : [first | 31, number].pack("Cw")
        digits = body.bytesize.digits(256).reverse
        head + (body.bytesize < 128 ? digits : [0x80 | digits.size, *digits]).pack("C*") + body
      end
    end

    # A value of one of the universal types, perhaps under a tag of its own.
    module Typed
      attr_accessor :tagging

      def initialize(value, tag = nil, tagging = nil, tag_class = nil)
        super(value, tag || self.class::TAG, tag_class || (tagging ? :CONTEXT_SPECIFIC : :UNIVERSAL))
        @tagging = tagging
      end

      def to_der
        return super unless tagging == :EXPLICIT

        frame(tag, tag_class, true, frame(self.class::TAG, :UNIVERSAL, value.is_a?(Array), content))
      end
    end
    private_constant :Typed

    class Primitive < ASN1Data
      include Typed

      def self.from_content(bytes) = new(bytes)
    end

    class Constructive < ASN1Data
      include Typed
      include Enumerable

      def each(&) = tap { value.each(&) }
    end

    TYPES = {
      Boolean: [1, :BOOLEAN], Integer: [2, :INTEGER], BitString: [3, :BIT_STRING], OctetString: [4, :OCTET_STRING],
      Null: [5, :NULL], ObjectId: [6, :OBJECT], Enumerated: [10, :ENUMERATED], UTF8String: [12, :UTF8STRING],
      Sequence: [16, :SEQUENCE], Set: [17, :SET], NumericString: [18, :NUMERICSTRING],
      PrintableString: [19, :PRINTABLESTRING], T61String: [20, :T61STRING], VideotexString: [21, :VIDEOTEXSTRING],
      IA5String: [22, :IA5STRING], UTCTime: [23, :UTCTIME], GeneralizedTime: [24, :GENERALIZEDTIME],
      GraphicString: [25, :GRAPHICSTRING], ISO64String: [26, :ISO64STRING], GeneralString: [27, :GENERALSTRING],
      UniversalString: [28, :UNIVERSALSTRING], BMPString: [30, :BMPSTRING]
    }.to_h do |name, (tag, constant)|
      const_set(constant, tag)
      const_set(name, Class.new(tag == 16 || tag == 17 ? Constructive : Primitive)).const_set(:TAG, tag)
      module_eval "def #{name}(...) = #{name}.new(...); module_function :#{name}", __FILE__, __LINE__
      [tag, const_get(name)]
    end.freeze
    private_constant :TYPES

    class Boolean
      def self.from_content(bytes) = bytes.bytesize == 1 ? new(bytes != "\0") : raise(ASN1Error, "invalid length for boolean")
      private def content = value ? "\xFF".b : "\0".b
    end

    class Null
      def self.from_content(_bytes) = new(nil)
      private def content = "".b
    end

    module TwosComplement
      def self.read(bytes)
        raise ASN1Error, "illegal zero content" if bytes.empty?

        BN.new(bytes.unpack1("H*").to_i(16) - (bytes.getbyte(0)[7] << 8 * bytes.bytesize))
      end

      private def content
        size = value.to_int.bit_length / 8 + 1
        [(value.to_int % (1 << 8 * size)).to_s(16).rjust(2 * size, "0")].pack("H*")
      end
    end
    private_constant :TwosComplement

    class Integer
      include TwosComplement
      def self.from_content(bytes) = new(TwosComplement.read(bytes))
    end

    class Enumerated
      include TwosComplement
      def self.from_content(bytes) = new(TwosComplement.read(bytes))
    end

    class BitString
      attr_writer :unused_bits

      def self.from_content(bytes)
        raise ASN1Error, "invalid bit string" unless bytes.getbyte(0)&.<(8)

        new(bytes.byteslice(1..)).tap { it.unused_bits = bytes.getbyte(0) }
      end

      def unused_bits = @unused_bits || 0
      private def content = [unused_bits, value].pack("Ca*")
    end

    class UTCTime
      def self.from_content(bytes) = new(GeneralizedTime.from_content((bytes < "50" ? "20" : "19") + bytes).value)
      private def content = Time.at(value).utc.strftime("%y%m%d%H%M%SZ").b
    end

    class GeneralizedTime
      def self.from_content(bytes)
        fields = /\A(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?(?:\.\d+)?Z\z/.match(bytes) or raise ArgumentError
        new(Time.utc(*fields.captures.map(&:to_i)))
      rescue ArgumentError
        raise ASN1Error, "bad time format: #{bytes.inspect}"
      end

      private def content = Time.at(value).utc.strftime("%Y%m%d%H%M%SZ").b
    end

    class << self
      MAX_DEPTH = 200
      private_constant :MAX_DEPTH

      def decode(der)
        bytes = Native.der(der)
        data, finish = read(bytes, 0, 0)
        return data if finish == bytes.bytesize

        raise ASN1Error, "Type mismatch. Total bytes read: #{finish} Bytes available: #{bytes.bytesize} Offset: #{finish}"
      end

      def decode_all(der) = read_all(Native.der(der), 0)

      private

      def read_all(bytes, depth)
        offset = 0
        items = []
        items[items.size], offset = read(bytes, offset, depth) while offset < bytes.bytesize
        items
      end

      # Gives the value, and where it ends.
      def read(bytes, offset, depth)
        raise ASN1Error, "nested too deep" if depth > MAX_DEPTH

        first, tag, start, length = read_header(bytes, offset)
        raise ASN1Error, "too long" if start + length > bytes.bytesize

        content = bytes.byteslice(start, length)
        content = read_all(content, depth + 1) if first.anybits?(0x20)
        [build(content, tag, CLASSES[first >> 6]), start + length]
      end

      def read_header(bytes, offset)
        take = -> { bytes.getbyte((offset += 1) - 1) or raise ASN1Error, "header too long" }
        first = take.()
        tag = first & 31
        if tag == 31
          tag = 0
          (1..).each do |count|
            raise ASN1Error, "header too long" if count > 4

            tag = tag << 7 | (byte = take.()) & 127
            break if byte < 128
          end
        end
        length = take.()
        raise ASN1Error, "indefinite lengths are not supported" if length == 128

        length = (length - 128).times.reduce(0) { |sum, _| sum << 8 | take.() } if length > 128
        [first, tag, offset, length]
      end

      def build(content, tag, tag_class)
        type = TYPES[tag] if tag_class == :UNIVERSAL
        return ASN1Data.new(content, tag, tag_class) unless type && content.is_a?(Array) == (type < Constructive || false)

        content.is_a?(Array) ? type.new(content) : type.from_content(content)
      end
    end
  end
end

require "openssl/core/object_id"
