class Complex < Numeric
  def real? = false
  def finite? = @_real.finite? && @_imaginary.finite? ? true : false
  def infinite? = @_real.infinite? || @_imaginary.infinite? ? 1 : nil
  def hash = [Complex, @_real, @_imaginary].hash

  def -@ = Primitive.complex(-@_real, -@_imaginary)

  def +(other)
    return Primitive.complex(@_real + other.real, @_imaginary + other.imaginary) if Complex === other
    __real?(other) ? Primitive.complex(@_real + other, @_imaginary) : Primitive.coerce_operator(self, :+, other)
  end

  def -(other)
    return Primitive.complex(@_real - other.real, @_imaginary - other.imaginary) if Complex === other
    __real?(other) ? Primitive.complex(@_real - other, @_imaginary) : Primitive.coerce_operator(self, :-, other)
  end

  def *(other)
    if Complex === other
      real, imaginary = other.real, other.imaginary
      return Primitive.complex(
        __times(@_real, real) - __times(@_imaginary, imaginary),
        __times(@_real, imaginary) + __times(@_imaginary, real)
      )
    end
    __real?(other) ? Primitive.complex(@_real * other, @_imaginary * other) : Primitive.coerce_operator(self, :*, other)
  end

  def /(other) = __divide(other, :quo)
  alias quo /

  def fdiv(other) = __divide(other, :fdiv)

  def **(other)
    return Primitive.complex(1, 0) if Numeric === other && !(Float === other) && !(Complex === other) && other == 0
    other = other.numerator if Rational === other && other.denominator == 1
    other = other.real if Complex === other && 0.equal?(other.imaginary)
    return Primitive.complex(@_real, @_imaginary) if 1.equal?(other)
    return Primitive.complex(0, 0) if self == 0 && Numeric === other
    if Complex === other
      logarithm = Math.log(abs)
      return Complex.polar(Math.exp(other.real * logarithm - other.imaginary * arg), arg * other.real + other.imaginary * logarithm)
    end
    return __axis_power(other) || __integer_power(other) if Integer === other
    __real?(other) ? __polar_power(other) : Primitive.coerce_operator(self, :**, other)
  end

  def ==(other)
    return @_real == other.real && @_imaginary == other.imaginary ? true : false if Complex === other
    (__real?(other) ? @_real == other && @_imaginary == 0 : other == self) ? true : false
  end

  def <=>(other)
    return unless Numeric === other && @_imaginary == 0
    return other.imaginary == 0 ? @_real <=> other.real : nil if Complex === other
    @_real <=> other if other.real?
  end

  def eql?(other)
    Complex === other && @_real.class == other.real.class && @_imaginary.class == other.imaginary.class && self == other
  end

  def coerce(other)
    return [Primitive.complex(other, 0), self] if __real?(other)
    return [other, self] if Complex === other
    raise TypeError, "#{Primitive.class_of(other)} can't be coerced into #{self.class}"
  end

  def abs = Math.hypot(@_real.to_f, @_imaginary.to_f)
  alias magnitude abs

  def arg = Math.atan2(@_imaginary.to_f, @_real.to_f)
  alias angle arg
  alias phase arg

  def conjugate = Primitive.complex(@_real, -@_imaginary)
  alias conj conjugate

  def abs2 = @_real * @_real + @_imaginary * @_imaginary
  def polar = [abs, arg]
  def denominator = @_real.denominator.lcm(@_imaginary.denominator)

  def numerator
    common = denominator
    Primitive.complex(@_real.numerator * (common / @_real.denominator), @_imaginary.numerator * (common / @_imaginary.denominator))
  end

  private

  def __real?(value) = Numeric === value && value.real?

  # Zero times infinity counts as zero here, so that an infinite part does not spoil the other.
  def __times(left, right)
    product = left * right
    return product unless Float === product && product.nan?
    return (left <=> 0.0) * 1.0 * right if left.infinite? && right == 0
    right.infinite? && left == 0 ? left * 1.0 * (right <=> 0.0) : product
  end

  def __quotient(dividend, divisor, operator)
    quotient = dividend.__send__(operator, divisor)
    Rational === quotient && quotient.denominator == 1 ? quotient.numerator : quotient
  end

  # Smith's method, which divides by the larger part first so that nothing overflows on the way.
  def __divide(other, operator)
    unless Complex === other
      return Primitive.coerce_operator(self, operator, other) unless __real?(other)
      return Primitive.complex(__quotient(@_real, other, operator), __quotient(@_imaginary, other, operator))
    end
    if other.real.abs > other.imaginary.abs
      ratio = other.imaginary.__send__(operator, other.real)
      divisor = other.real * (1 + ratio * ratio)
      real, imaginary = @_real + @_imaginary * ratio, @_imaginary - @_real * ratio
    else
      ratio = other.real.__send__(operator, other.imaginary)
      divisor = other.imaginary * (1 + ratio * ratio)
      real, imaginary = @_real * ratio + @_imaginary, @_imaginary * ratio - @_real
    end
    Primitive.complex(__quotient(real, divisor, operator), __quotient(imaginary, divisor, operator))
  end

  def __polar_power(exponent) = Complex.polar(abs**exponent, arg * exponent)

  # A number on an axis or a diagonal stays on one, so its powers need no rounded angle.
  def __axis_power(exponent)
    if @_imaginary == 0 then length, eighths = @_real, 0
    elsif @_real == 0 then length, eighths = @_imaginary, 2
    elsif @_real == @_imaginary then length, eighths = @_real, 1
    elsif @_real == -@_imaginary then length, eighths = @_imaginary, 3
    else return
    end
    length, eighths = -length, eighths + 4 if length < 0
    size = eighths.even? ? length**exponent : (2 * length * length)**(exponent / 2)
    size *= length if eighths.odd? && exponent.odd?
    direction = eighths * exponent % 8
    zero = size * 0
    zero = 0.0 if Float === zero
    parts = [size, size, zero, -size, -size, -size, zero, size]
    Primitive.complex(parts[direction], parts[direction - 2])
  end

  # How many bits each multiplication by this number adds to the largest Integer in an exact product.
  def __growth
    return 0 unless [@_real, @_imaginary].all? { |part| Integer === part || Rational === part }
    [Math.log2(numerator.abs2) / 2, Math.log2(denominator)].max
  end

  def __integer_power(exponent)
    return __polar_power(exponent) if exponent.bit_length > 62
    return (1.to_r / self)**-exponent if exponent < 0
    raise ArgumentError, "exponent is too large" if exponent > 64 && __growth * exponent > Primitive.max_integer_bits
    result = square = self
    exponent -= 1
    while exponent > 0
      while exponent.even?
        real, imaginary = square.real, square.imaginary
        square = Primitive.complex(real * real - imaginary * imaginary, 2 * real * imaginary)
        exponent /= 2
      end
      result *= square
      exponent -= 1
    end
    result
  end
end
