# frozen_string_literal: true

require "prism"

# Ripper's events and trees, as Prism translates its own tree into them.
class Ripper < Prism::Translation::Ripper
  Version = "0.1.0"

  STATES = %w[BEG END ENDARG ENDFN ARG CMDARG MID FNAME DOT CLASS LABEL LABELED FITEM].freeze
  private_constant :STATES

  STATES.each_with_index { |name, bit| const_set(:"EXPR_#{name}", 1 << bit) }
  EXPR_NONE = 0
  EXPR_VALUE = EXPR_BEG
  EXPR_BEG_ANY = EXPR_BEG | EXPR_MID | EXPR_CLASS
  EXPR_ARG_ANY = EXPR_ARG | EXPR_CMDARG
  EXPR_END_ANY = EXPR_END | EXPR_ENDARG | EXPR_ENDFN

  autoload :Filter, "ripper/filter"
  autoload :Lexer, "ripper/lexer"

  class << self
    def lex(source, filename = "-", lineno = 1, **) = Lexer.new(source, filename, lineno).lex(**)
    def tokenize(...) = lex(...).map { _1[2] }
    def sexp(source, ...) = super(text_of(source), ...)
    def sexp_raw(source, ...) = super(text_of(source), ...)
    def lex_state_name(state) = state.to_i.zero? ? "NONE" : STATES.select.with_index { |_, bit| state.to_i[bit] == 1 }.join("|")

    private

    def text_of(source)
      return source.read if source.respond_to?(:gets)
      String.try_convert(source) or raise TypeError, "wrong argument; expected String or IO, but got #{source.class}"
    end
  end

  def initialize(source, filename = nil, lineno = nil) = super(Ripper.__send__(:text_of, source), filename || "(ripper)", lineno || 1)
end
