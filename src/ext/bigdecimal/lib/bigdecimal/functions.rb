# frozen_string_literal: true

class BigDecimal
  def **(other) = power(other)

  def power(other, digits = 0)
    digits = Support.precision_of(digits || 0)
    raised = Rational === other && digits > 0 ? BigDecimal(other, digits + 16) : operand(other)
    raise TypeError, "#{other.inspect} can't be coerced into BigDecimal" unless raised
    return Support.nan if nan? || raised.nan?
    return make(1, 0) if raised.zero?
    whole = raised.finite? && raised.scale == 0
    raise Math::DomainError, "Computation results in complex number" if @sign < -1 && !whole && raised.finite?
    sign = whole && raised.exponent == raised.n_significant_digits && raised.to_i.odd? ? @sign <=> 0 : 1
    return extreme_power(raised, sign) if @digits == 0 || raised.infinite?
    natural = Support.digits_for(digits, [precision, raised.precision, 16].max + 16)
    digits = Support.limit if digits == 0
    # All the digits of a large power would be wasted on a result that keeps few.
    unless whole && (raised.abs <= 1000 || (digits == 0 && raised.between?(0, 2**32)))
      exponent = Support.unlimited { BigMath.log(abs, natural + 16 + [raised.exponent, 0].max + self.exponent.bit_length) * raised }
      return BigMath.exp(exponent, natural).mult(sign, natural)
    end
    count = raised.to_i
    product = make(@digits**count.abs, @power * count.abs)
    count > 0 ? product.significant(digits) : make(1, 0).div(product, natural)
  end

  def sqrt(digits)
    digits = Support.precision_of(digits)
    raise FloatDomainError, "sqrt of 'NaN'(Not a Number)" if nan?
    raise FloatDomainError, "sqrt of negative value" if @sign < -1
    return Support.checked(self) if @digits == 0
    digits = Support.digits_for(digits, precision + 16)
    shift = 2 * digits + 2 + @power % 2
    square = @digits * 10**shift
    root = Integer.sqrt(square)
    make(root * 10 + (square <=> root * root), (@power - shift) / 2 - 1).significant(digits)
  end

  private

  # A power whose base is zero or infinite, or whose exponent is infinite.
  def extreme_power(raised, sign)
    growth = (infinite? ? 1 : abs <=> 1) * raised.sign
    growth == 0 ? make(1, 0) : growth > 0 ? Support.infinity(sign) : make(0, 0, sign)
  end
end

# The series here run on Integers that count units of `10**-places`.
module BigMath
  GUARD_DIGITS = 12
  private_constant :GUARD_DIGITS

  module_function

  def log(value, digits)
    raise Math::DomainError, "Complex argument for BigMath.log" if Complex === value
    x, digits = Fixed.arguments(value, digits, :log)
    return BigDecimal(x) if x.nan? || x.infinite? == 1
    raise Math::DomainError, "Negative argument for log" if x < 0
    return -BigDecimal::INFINITY if x.zero?
    tens = x.exponent.between?(0, 1) ? 0 : x.exponent
    places = digits + GUARD_DIGITS + (tens == 0 ? x.precision : tens.abs.to_s.size)
    units = Fixed.log(x._decimal_shift(places - tens).to_i, 10**places) + tens * Fixed.log(10**(places + 1), 10**places)
    Fixed.rounded(units, places, digits)
  end

  def exp(value, digits)
    x, digits = Fixed.arguments(value, digits, :exp)
    return x.infinite? == -1 ? BigDecimal(0) : BigDecimal(x) unless x.finite?
    return x > 0 ? BigDecimal::INFINITY : BigDecimal(0) if x.exponent > 20
    places = digits + GUARD_DIGITS + [x.exponent, 0].max
    one = 10**places
    tens, rest = x._decimal_shift(places).to_i.divmod(Fixed.log(10 * one, one))
    total = term = one
    (1..).each { |index| (term = term * rest / (one * index)) > 0 ? total += term : break }
    Fixed.rounded(total, places - tens, digits)
  end

  module Fixed
    module_function

    # The value as a BigDecimal, and the count of digits as an Integer.
    def arguments(value, digits, name)
      digits = Integer.try_convert(digits) || raise(TypeError, "no implicit conversion of #{digits.class} into Integer")
      raise ArgumentError, "Zero or negative precision for #{name}" if digits <= 0
      raise ArgumentError, "#{value.inspect} can't be coerced into BigDecimal" unless Numeric === value && value.real?
      [BigDecimal === value ? value : Rational === value ? BigDecimal(value, digits + GUARD_DIGITS) : BigDecimal(value), digits]
    end

    def rounded(units, places, digits) = BigDecimal(units)._decimal_shift(-places).mult(1, digits)

    # Square roots bring the value near one, where the series for `atanh` converges fast.
    def log(value, one)
      8.times { value = Integer.sqrt(value * one) }
      ratio = (value - one).abs * one / (value + one)
      total = term = ratio
      3.step(by: 2) { |odd| (term = term * ratio / one * ratio / one) > 0 ? total += term / odd : break }
      total * 512 * (value <=> one)
    end
  end
  private_constant :Fixed
end
