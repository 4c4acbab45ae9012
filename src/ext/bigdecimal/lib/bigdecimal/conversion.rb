# frozen_string_literal: true

class BigDecimal
  module Support
    MAX_EXPONENT = 2**63 - 1
    DIGITS = /\d+(?:_\d+)*/
    NUMERAL = /\A\s*([+-]?)(?=\.?\d)(#{DIGITS})?(?:\.(#{DIGITS})?)?(?:[eEdD]([+-]?#{DIGITS}))?/
    SPECIAL_SIGNS = { "NaN" => 0, "Infinity" => 3, "+Infinity" => 3, "-Infinity" => -3 }.freeze

    module_function

    def build(sign, digits = 0, power = 0) = BigDecimal.__send__(:allocate).__send__(:set, sign, digits, power)
    def nan = checked(NAN)
    def infinity(sign) = checked(build(sign < 0 ? SIGN_NEGATIVE_INFINITE : SIGN_POSITIVE_INFINITE))

    def finite(digits, power, zero_sign = 1)
      return build(zero_sign < 0 ? SIGN_NEGATIVE_ZERO : SIGN_POSITIVE_ZERO) if digits == 0
      return power > 0 ? infinity(digits) : finite(0, 0, digits) if power.abs > MAX_EXPONENT
      if digits % 10 == 0
        text = digits.to_s
        zeros = text.size - 1 - text.rindex(/[^0]/)
        digits, power = digits / 10**zeros, power + zeros
      end
      build(digits < 0 ? SIGN_NEGATIVE_FINITE : SIGN_POSITIVE_FINITE, digits, power)
    end

    # Nil if a strict parse fails. The other kind reads as far as it can.
    def parse(text, strict)
      special = SPECIAL_SIGNS[text.strip] and return checked(build(special))
      match = NUMERAL.match(text) or return (finite(0, 0) unless strict)
      return if strict && !match.post_match.match?(/\A_*\s*\z/)
      fraction = match[3].to_s.delete("_")
      sign = match[1] == "-" ? -1 : 1
      finite(sign * "#{match[2]}#{fraction}".to_i, match[4].to_i - fraction.size, sign)
    end

    def from_float(float, digits)
      raise ArgumentError, "precision too large." if digits > 16 && float.finite?
      parse(digits == 0 || !float.finite? ? float.to_s : format("%.*e", digits - 1, float), true).then do |value|
        value.n_significant_digits > 16 ? parse(float.to_s, true).add(0, 16) : value
      end
    end

    def from_rational(rational, digits) = finite(rational.numerator, 0).div(rational.denominator, digits)

    def convert(value, digits)
      case value
      when BigDecimal then checked(value)
      when Integer then finite(value, 0)
      when Float then from_float(value, digits || 0)
      when Rational then from_rational(value, digits || raise(ArgumentError, "can't omit precision for a Rational."))
      when Complex
        raise ArgumentError, "Unable to make a BigDecimal from non-zero imaginary number" unless value.imaginary.zero?
        convert(value.real, digits)
      else
        name = value.nil? || value == true || value == false ? value.inspect : value.class
        text = String.try_convert(value) or raise TypeError, "can't convert #{name} into BigDecimal"
        raise ArgumentError, "string contains null byte" if text.include?("\0")
        parse(text, true) or raise ArgumentError, "invalid value for BigDecimal(): \"#{text}\""
      end
    end
  end

  NAN = Support.build(SIGN_NaN)
  INFINITY = Support.build(SIGN_POSITIVE_INFINITE)

  def self.interpret_loosely(text) = Support.parse(text.to_str, false)

  def self._load(data)
    text = data[/\A\d*:(.*)/m, 1] or raise TypeError, "load failed: invalid character in the marshaled string"
    BigDecimal(text)
  end

  def _dump(_ = nil) = "#{[(n_significant_digits + 8) / 9, 1].max * 9}:#{self}"

  def to_r = Support.checked(self, true).then { @power < 0 ? Rational(@digits, 10**-@power) : Rational(@digits * 10**@power) }
  def to_i = Support.checked(self, true).then { exponent <= 0 ? 0 : to_r.to_i }
  alias to_int to_i

  def to_f
    return nan? ? Float::NAN : @sign * Float::INFINITY unless finite?
    float = zero? ? @sign * 0.0 : "#{@digits}e#{@power}".to_f
    flag = float.infinite? ? EXCEPTION_OVERFLOW : float == 0 && !zero? ? EXCEPTION_UNDERFLOW : 0
    Support.exceptions.anybits?(flag) ? raise(FloatDomainError, "BigDecimal to Float conversion") : float
  end

  def split = [@sign <=> 0, finite? ? @digits.abs.to_s : abs.to_s, 10, exponent]

  # The format is an optional `+` or space for positive values, a group size, and `F` for plain notation.
  def to_s(format = nil)
    raise ArgumentError, "argument must be positive" if Integer === format && format <= 0
    format = format.to_s
    prefix = @sign < 0 ? "-" : nan? ? "" : format[/\A[+ ]/].to_s
    (prefix + magnitude_text(format.match?(/f/i), format[/\d+/].to_i)).force_encoding(Encoding::US_ASCII)
  end

  def inspect = "#{"-" if @sign < 0}#{magnitude_text(false, 0)}".force_encoding(Encoding::US_ASCII)

  private

  def magnitude_text(plain, group)
    return nan? ? "NaN" : zero? ? "0.0" : "Infinity" if @digits == 0
    text = @digits.abs.to_s
    return "0.#{grouped(text, group)}e#{exponent}" unless plain
    text = @power < 0 ? text.rjust(1 - @power, "0") : "#{text}#{"0" * @power}0"
    point = text.size - [-@power, 1].max
    "#{grouped(text[0, point].reverse, group).reverse}.#{grouped(text[point..], group)}"
  end

  def grouped(text, size) = size == 0 ? text : text.chars.each_slice(size).map(&:join).join(" ")

  Kernel.define_method(:BigDecimal) do |value, digits = nil, exception: true|
    digits &&= Support.precision_of(digits)
    begin
      Support.convert(value, digits)
    rescue ArgumentError, TypeError
      raise if exception
    end
  end
  Kernel.__send__(:module_function, :BigDecimal)
end
