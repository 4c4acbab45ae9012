# frozen_string_literal: true

class BigDecimal
  def +@ = self
  def -@ = Support.checked(Support.build(-@sign, -@digits, @power))
  def abs = @sign < 0 ? -self : Support.checked(self)

  def +(other) = add(other, 0)
  def -(other) = sub(other, 0)
  def *(other) = mult(other, 0)
  def /(other) = quo(other)

  def add(other, digits) = with_operand(:+, other, digits) { |right, kept| sum(right, kept) }
  def sub(other, digits) = with_operand(:-, other, digits) { |right, kept| sum(-right, kept) }

  def mult(other, digits)
    with_operand(:*, other, digits) do |right, kept|
      sign = @sign * right.sign
      next sign == 0 || zero? || right.zero? ? Support.nan : Support.infinity(sign) unless finite? && right.finite?
      right_digits, right_power = right.parts
      make(@digits * right_digits, @power + right_power, sign).significant(kept)
    end
  end

  def quo(other, digits = 0)
    with_operand(:/, other, digits) do |right, kept|
      natural = [precision, right.precision, 16].max + 16
      quotient(right, digits > 0 ? kept : kept > 0 ? [kept, natural].min : natural)
    end
  end

  def div(other, digits = nil)
    digits ? quo(other, digits) : with_operand(:div, other, 0) { |right| floored_division(right).first.to_i }
  end

  def divmod(other) = with_operand(:divmod, other, 0) { |right| floored_division(right).then { |whole, rest| [whole.to_i, rest] } }

  def %(other) = with_operand(:%, other, 0) { |right| floored_division(right).last }
  alias modulo %

  def remainder(other)
    with_operand(:remainder, other, 0) do |right|
      rest = abs % right.abs
      @sign < 0 && (zero? || !rest.zero?) ? -rest : rest
    end
  end

  def round(places = nil, mode = nil)
    places, mode = nil, places if Hash === places
    rounded = rounded_at(places ? Support.integer(places) : 0, mode.nil? ? Support.rounding : Support.rounding_of(mode))
    mode.nil? && (places.nil? || places < 1) ? rounded.to_i : rounded
  end

  { truncate: ROUND_DOWN, floor: ROUND_FLOOR, ceil: ROUND_CEILING }.each do |name, mode|
    define_method(name) { |places = nil| places ? rounded_at(Support.integer(places), mode) : rounded_at(0, mode).to_i }
  end

  def fix = rounded_at(0, ROUND_DOWN)
  def frac = finite? && exponent > 0 ? sum(-fix, 0) : Support.checked(self)
  def _decimal_shift(places) = @digits == 0 ? self : make(@digits, @power + places)

  protected

  # Zero keeps every digit.
  def significant(count) = count == 0 ? self : rounded_at(count - exponent, Support.rounding)

  def sum(other, kept)
    return Support.nan if nan? || other.nan? || (infinite? && other.sign == -@sign)
    return Support.checked(finite? ? other : self) unless finite? && other.finite?
    return make(0, 0, [@sign, other.sign].max) if zero? && other.zero?
    return (zero? ? other : self).significant(kept) if zero? || other.zero?
    return other.sum(self, kept) if kept > 0 && exponent < other.exponent
    # An operand that is too small to reach the kept digits matters only by its sign.
    floor = [@power, exponent - kept].min - 2
    other = make(other.sign <=> 0, floor) if kept > 0 && other.exponent <= floor
    left, right, power = aligned(other)
    make(left + right, power).significant(kept)
  end

  private

  def with_operand(operator, other, digits)
    digits = Support.precision_of(digits)
    right = Rational === other && digits > 0 ? Support.from_rational(other, [digits, 32].max) : operand(other)
    return yield right, digits > 0 ? digits : Support.limit if right
    name = other.nil? || other == true || other == false ? other.inspect : other.class
    other.respond_to?(:coerce) ? coerced(operator, other) : raise(TypeError, "#{name} can't be coerced into BigDecimal")
  end

  def rounded_at(places, mode)
    dropped = -places - @power
    return Support.checked(self) if dropped <= 0 || @digits == 0
    make(Support.divide(@digits, 10**[dropped, n_significant_digits + 1].min, mode), -places, @sign)
  end

  def quotient(other, kept)
    sign = @sign * other.sign
    return Support.nan if sign == 0 || (infinite? && other.infinite?) || (zero? && other.zero?)
    raise FloatDomainError, "Divide by zero" if other.zero? && finite? && Support.exceptions.anybits?(EXCEPTION_ZERODIVIDE)
    return Support.infinity(sign) if infinite? || other.zero?
    return make(0, 0, sign) if zero? || other.infinite?
    divisor, power = other.parts
    shift = [kept + 1 + other.n_significant_digits - n_significant_digits, 0].max
    whole, rest = (@digits.abs * 10**shift).divmod(divisor.abs)
    # A last digit of one stands for whatever was left over, so that rounding sees it.
    make((sign <=> 0) * (whole * 10 + (rest <=> 0)), @power - power - shift - 1).significant(kept)
  end

  def floored_division(other)
    return [Support.nan, Support.nan] if nan? || other.nan? || (infinite? && other.infinite?)
    raise ZeroDivisionError, "divided by 0" if other.zero?
    return [Support.infinity(@sign * other.sign), Support.nan] if infinite?
    return [make(0, 0), self] if zero?
    return @sign * other.sign < 0 ? [make(-1, 0), other] : [make(0, 0), self] if other.infinite?
    left, right, power = aligned(other)
    whole, rest = left.divmod(right)
    [make(whole, 0), make(rest, power)]
  end
end
