# frozen_string_literal: true

require "prism/parser.so"

module Prism
  # What prism/ffi.rb expects of the C library, over the parser in WebAssembly. A pointer is the String itself.
  module LibRubyParser
    PrismBuffer = Struct.new(:read) do
      def self.with = yield(new)
      def pointer = self
    end

    PrismString = Struct.new(:read) do
      def self.with_string(source) = source.is_a?(String) ? yield(new(source)) : raise(TypeError, "wrong argument type #{source.class} (expected String)")
      def self.with_file(path) = yield(new(File.binread(path)))
      def pointer = read
      def length = read.bytesize
    end

    CString = Struct.new(:read_string)

    class << self
      def pm_version = CString.new("1.7.0")

      %w[parse lex parse_lex parse_comments].each do |name|
        define_method("pm_serialize_#{name}") { |buffer, source, _, options| buffer.read = send("serialize_#{name}", source, options) }
      end

      %w[local constant method_name].each do |name|
        define_method("pm_string_query_#{name}") { |text, *| send("#{name}?", text) ? :PM_STRING_QUERY_TRUE : :PM_STRING_QUERY_FALSE }
      end

      def pm_parse_success_p(source, _, options) = Serialize.load_parse(source, serialize_parse(source, options), false).success?

      def pm_serialize_parse_stream(*) = raise(NotImplementedError, "Prism.parse_stream is not supported")
    end
  end
  private_constant :LibRubyParser
end
