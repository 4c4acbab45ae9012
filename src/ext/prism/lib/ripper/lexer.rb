# frozen_string_literal: true

require "ripper"

class Ripper
  # Prism's tokens in Ripper's form, with the spaces between them that Prism leaves out.
  class Lexer < Ripper
    State = Struct.new(:to_int, :to_s) do
      def initialize(bits) = super(bits, Ripper.lex_state_name(bits))
      alias_method :to_i, :to_int
      alias_method :inspect, :to_s
      def pretty_print(printer) = printer.text(to_s)
      def ==(other) = to_int == (other.is_a?(State) ? other.to_int : other)
      def &(other) = State.new(to_int & other.to_int)
      def |(other) = State.new(to_int | other.to_int)
      def allbits?(bits) = to_int.allbits?(bits)
      def anybits?(bits) = to_int.anybits?(bits)
      def nobits?(bits) = to_int.nobits?(bits)
    end

    def tokenize(**) = lex(**).map { _1[2] }

    def lex(raise_errors: false)
      tokens = Prism::Translation::Ripper.lex(source, filename, lineno, raise_errors:).map { |token| Array.new(4) { token[_1] } }
      with_spaces(tokens)
    end

    private

    def with_spaces(tokens)
      starts = source.b.each_line.with_object([0]) { |line, offsets| offsets << offsets.last + line.size }
      covered = starts[0] = source.b.start_with?("\xEF\xBB\xBF".b) ? 3 : 0
      state = State.new(EXPR_BEG)
      all = tokens.flat_map do |token|
        (line, column), _, text, = token
        start = starts[line - lineno] + column
        before = spaces(covered, start, starts, state)
        covered, state = [covered, start + text.bytesize].max, token[3]
        before << token
      end
      tokens.last&.[](1) == :on___end__ ? all : all + spaces(covered, source.bytesize, starts, state)
    end

    # A line continuation is a token of its own.
    def spaces(from, to, starts, state)
      return [] if from >= to
      source.byteslice(from...to).scrub.scan(/\\\r?\n|[^\\]+/).map do |text|
        index = starts.bsearch_index { _1 > from } - 1
        [[lineno + index, from - starts[index]], :on_sp, text, state].tap { from += text.bytesize }
      end
    end
  end
end
