# frozen_string_literal: true

module OpenSSL
  module X509
    class NameError < OpenSSLError; end

    class Name
      include Comparable

      COMPAT = 0
      RFC2253 = 17_892_119
      ONELINE = 8_520_479

      # The ASN.1 types: UTF8String, except where an attribute must be a PrintableString or an IA5String.
      DEFAULT_OBJECT_TYPE = 12
      OBJECT_TYPE_TEMPLATE = Hash.new(DEFAULT_OBJECT_TYPE).update(
        "C" => 19, "countryName" => 19, "serialNumber" => 19, "dnQualifier" => 19,
        "DC" => 22, "domainComponent" => 22, "emailAddress" => 22
      ).freeze

      # The ASN.1 types that are not ASCII or UTF-8.
      ENCODINGS = { 20 => Encoding::ISO_8859_1, 28 => Encoding::UTF_32BE, 30 => Encoding::UTF_16BE }.freeze
      private_constant :ENCODINGS

      def initialize(source = [], template = OBJECT_TYPE_TEMPLATE)
        @sets = []
        return source.each { |key, value, type| add_entry(key, value, type || template[key]) } if source.is_a?(Array)

        @sets = Native.decoded(source).value.map { |set| set.value.map { |pair| entry(*pair.value) } }
      rescue ASN1::ASN1Error, NoMethodError, ArgumentError
        raise NameError, "invalid name"
      end

      def initialize_copy(_other) = @sets = @sets.dup

      def add_entry(key, value, type = nil, loc: -1, set: 0)
        raise NotImplementedError, "an entry can only be added at the end" unless loc == -1 && set.zero?

        value = Native.bytes(value)
        oid = ASN1.ObjectId(String.new(key))
        @sets << [[oid.sn || oid.oid, value, type || OBJECT_TYPE_TEMPLATE[key]]]
        self
      rescue ASN1::ASN1Error
        raise NameError, "X509_NAME_add_entry_by_txt: invalid field name (name=#{key})"
      end

      def to_a = @sets.flatten(1).map { it.map(&:dup) }

      def to_der
        ASN1.Sequence(@sets.map do |set|
          ASN1.Set(set.map { |key, value, type| ASN1.Sequence([ASN1.ObjectId(key), ASN1::ASN1Data.new(value, type, :UNIVERSAL)]) })
        end).to_der
      end

      def to_s(format = nil)
        case format
        when nil then @sets.map { |set| "/#{set.map { |key, value| "#{key}=#{value.gsub(/[\/+]/) { "\\#{it}" }}" }.join("+")}" }.join.then { escape(it, "\\x") }
        when RFC2253 then escape(to_utf8, "\\")
        when ONELINE then escape(join(@sets, " = ", " + ", ", ") { it.match?(/[,+<>;]/) ? %("#{it}") : it }, "\\")
        when COMPAT then escape(join(@sets, "=", "+", ", ") { it }, "\\x")
        else raise NotImplementedError, "unsupported format for a name: #{format}"
        end
      end

      def to_utf8 = join(@sets.reverse.map(&:reverse), "=", "+", ",") { |text| text.gsub(/[,+"\\<>;]|\A[ #]| \z/) { "\\#{it}" } }
      def inspect = "#<#{self.class} #{to_utf8}>"

      def cmp(other) = (canonical <=> other.canonical if other.is_a?(Name))
      alias <=> cmp
      def eql?(other) = cmp(other) == 0
      def hash = Digest.new("SHA1", canonical).digest.unpack1("V")

      protected

      # What OpenSSL compares, and names the files in a folder of certificates after.
      def canonical
        @sets.map do |set|
          pairs = set.map do |key, value, type|
            ASN1.Sequence([ASN1.ObjectId(key), ASN1.UTF8String(text(value, type).downcase(:ascii).split.join(" "))]).to_der
          end
          ASN1.Set(pairs.sort).to_der
        end.join
      end

      private

      def entry(key, value) = [key.value, Native.bytes(value.value), value.tag]
      def escape(text, prefix) = text.b.gsub(/[^ -~]/n) { format("%s%02X", prefix, it.ord) }

      def text(value, type)
        value.dup.force_encoding(ENCODINGS.fetch(type, Encoding::UTF_8)).scrub.encode(Encoding::UTF_8)
      end

      def join(sets, equals, plus, comma)
        sets.map { |set| set.map { |key, value, type| "#{key}#{equals}#{yield text(value, type)}" }.join(plus) }.join(comma)
      end
    end
  end
end
