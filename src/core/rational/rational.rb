class Rational < Numeric
  def fdiv(other)
    return to_f / 0.0 if other == 0
    (self / other).to_f
  end

  def rationalize(tolerance = 0)
    margin = tolerance.abs.to_r
    return self if margin == 0
    simplest = __simplest_between(abs - margin, abs + margin)
    negative? ? -simplest : simplest
  end

  private

  def marshal_dump = [numerator, denominator]
end

class Numeric
  private

  # Follows the continued fractions of the two bounds until they part.
  def __simplest_between(low, high)
    top, bottom, last_top, last_bottom = 1, 0, 0, 1
    until (term = low.ceil) < high
      term -= 1
      top, bottom, last_top, last_bottom = term * top + last_top, term * bottom + last_bottom, top, bottom
      low, high = 1 / (high - term), 1 / (low - term)
    end
    Rational(term * top + last_top, term * bottom + last_bottom)
  end
end

class Integer
  def rationalize(tolerance = nil) = to_r
end

class Float
  def rationalize(tolerance = (nearest = true))
    exact = to_r
    unless nearest
      low, high = abs - tolerance.abs, abs + tolerance.abs
      return exact if low == high
      return negative? ? -__simplest_between(low, high) : __simplest_between(low, high)
    end
    exponent = Math.frexp(self)[1] - MANT_DIG
    zero? || exponent >= 0 ? exact : exact.rationalize(Rational(1, 1 << (1 - exponent)))
  end
end
