# frozen_string_literal: true

# A finite value is `@digits * 10**@power`, where `@digits` has no trailing zero. `@sign` tells the other kinds apart.
class BigDecimal < Numeric
  VERSION = "4.0.1"
  BASE = 1_000_000_000
  SIGN_NaN = 0
  SIGN_POSITIVE_ZERO, SIGN_POSITIVE_FINITE, SIGN_POSITIVE_INFINITE = 1, 2, 3
  SIGN_NEGATIVE_ZERO, SIGN_NEGATIVE_FINITE, SIGN_NEGATIVE_INFINITE = -1, -2, -3

  class << self
    undef_method :new
    private :allocate

    def double_fig = 16
  end

  attr_reader :sign

  def nan? = @sign == SIGN_NaN
  def finite? = @sign != SIGN_NaN && @sign.abs != SIGN_POSITIVE_INFINITE
  def infinite? = (@sign <=> 0 if @sign.abs == SIGN_POSITIVE_INFINITE)
  def zero? = @sign.abs == SIGN_POSITIVE_ZERO
  def nonzero? = (self unless zero?)

  def n_significant_digits = @digits == 0 ? 0 : @digits.abs.to_s.size
  def exponent = n_significant_digits + @power
  def precision = [exponent, 0].max + scale
  def scale = @power < 0 ? -@power : 0
  def precision_scale = [precision, scale]
  def hash = [BigDecimal, @sign, @digits, @power].hash

  def clone = self
  alias dup clone

  def coerce(other)
    [operand(other) || raise(TypeError, "#{other.class} can't be coerced into BigDecimal"), self]
  end

  def <=>(other)
    return nan? ? nil : finite? ? to_r <=> other : @sign <=> 0 if Rational === other
    right = operand(other) or return coerced(:<=>, other)
    return if nan? || right.nan?
    return 0 if zero? && right.zero?
    return @sign <=> right.sign if @sign != right.sign || !finite?
    order = exponent <=> right.exponent
    order == 0 ? aligned(right).then { |left, other_digits| left <=> other_digits } : order * (@sign <=> 0)
  end

  def ==(other) = operand(other) ? (self <=> other) == 0 : coerced(:==, other) ? true : false
  alias === ==
  alias eql? ==

  %i[< <= > >=].each do |operator|
    define_method(operator) do |other|
      next (self <=> other)&.public_send(operator, 0) || false if operand(other)
      result = coerced(operator, other)
      result.nil? ? super(other) : result
    end
  end

  protected

  def set(sign, digits, power)
    @sign, @digits, @power = sign, digits, power
    freeze
  end

  def parts = [@digits, @power]

  private

  def make(digits, power, zero_sign = 1) = Support.finite(digits, power, zero_sign)

  def operand(other)
    case other
    when BigDecimal then other
    when Integer then make(other, 0)
    when Float then Support.from_float(other, 0)
    when Rational then Support.from_rational(other, [(n_significant_digits + 8) / 9 * 9, 32].max)
    end
  end

  def coerced(operator, other)
    return unless other.respond_to?(:coerce)
    left, right = other.coerce(self)
    left.public_send(operator, right)
  end

  # Both values' digits at the smaller power of ten, and that power.
  def aligned(other)
    digits, power = other.parts
    @power < power ? [@digits, digits * 10**(power - @power), @power] : [@digits * 10**(@power - power), digits, power]
  end
end

require "bigdecimal/modes"
require "bigdecimal/conversion"
require "bigdecimal/arithmetic"
require "bigdecimal/functions"
