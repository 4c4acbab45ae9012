# frozen_string_literal: true

require "bigdecimal"
require "bigdecimal/series"

module BigMath
  module_function

  def PI(digits) = Series.function(:PI, 0, digits) { |_, work| Series.pi(work) }
  def E(digits) = Series.function(:E, 1, digits) { |one, work| BigMath.exp(one, work) }

  def sqrt(x, digits) = Series.decimal(x, digits, :sqrt).sqrt(digits)

  def cbrt(x, digits)
    Series.function(:cbrt, x, digits) do |x, work|
      x.zero? || x.infinite? ? x : BigMath.exp(BigMath.log(x.abs, work).div(3, work), work) * (x <=> 0)
    end
  end

  def hypot(x, y, digits)
    y = Series.decimal(y, digits, :hypot)
    Series.function(:hypot, x, digits) { |x, work| y.nan? ? y : x.mult(x, work).add(y.mult(y, work), work).sqrt(work) }
  end

  def sin(x, digits) = Series.function(:sin, x, digits) { |x, work| Series.sin(x, work) }
  def cos(x, digits) = Series.function(:cos, x, digits) { |x, work| Series.cos(x, work) }
  def tan(x, digits) = Series.function(:tan, x, digits) { |x, work| Series.sin(x, work).div(Series.cos(x, work), work) }
  def atan(x, digits) = Series.function(:atan, x, digits) { |x, work| Series.angle(x, BigDecimal(1), work) }

  def asin(x, digits)
    Series.function(:asin, x, digits, -1..1) { |x, work| Series.angle(x, (1 - x * x).sqrt(work), work) }
  end

  def acos(x, digits)
    Series.function(:acos, x, digits, -1..1) { |x, work| Series.angle((1 - x * x).sqrt(work), x, work) }
  end

  def atan2(y, x, digits)
    x = Series.decimal(x, digits, :atan2)
    Series.function(:atan2, y, digits) { |y, work| x.nan? ? x : Series.angle(y, x, work) }
  end

  def sinh(x, digits)
    Series.function(:sinh, x, digits) { |x, work| BigMath.exp(x, work).sub(BigMath.exp(-x, work), work).div(2, work) }
  end

  def cosh(x, digits)
    Series.function(:cosh, x, digits) { |x, work| BigMath.exp(x, work).add(BigMath.exp(-x, work), work).div(2, work) }
  end

  def tanh(x, digits)
    Series.function(:tanh, x, digits) do |x, work|
      x.abs > 2 * work ? BigDecimal(x <=> 0) : BigMath.exp(2 * x, work).then { (it - 1).div(it + 1, work) }
    end
  end

  def asinh(x, digits)
    Series.function(:asinh, x, digits) { |x, work| BigMath.log(x.abs + (x * x + 1).sqrt(work), work) * (x <=> 0) }
  end

  def acosh(x, digits) = Series.function(:acosh, x, digits, 1..) { |x, work| BigMath.log(x + (x * x - 1).sqrt(work), work) }

  def atanh(x, digits)
    Series.function(:atanh, x, digits, -1..1) { |x, work| (BigMath.log(1 + x, work) - BigMath.log(1 - x, work)).div(2, work) }
  end

  def log2(x, digits) = Series.function(:log2, x, digits) { |x, work| BigMath.log(x, work).div(BigMath.log(2, work), work) }
  def log10(x, digits) = Series.function(:log10, x, digits) { |x, work| BigMath.log(x, work).div(BigMath.log(10, work), work) }
  def log1p(x, digits) = Series.function(:log1p, x, digits, -1..) { |x, work| BigMath.log(1 + x, work) }
  def expm1(x, digits) = Series.function(:expm1, x, digits) { |x, work| BigMath.exp(x, work).sub(1, work) }

  def erf(x, digits)
    Series.function(:erf, x, digits) { |x, work| x * x > 3 * work ? BigDecimal(x <=> 0) : Series.erf(x, work) }
  end

  def erfc(x, digits)
    Series.function(:erfc, x, digits) do |x, work|
      next 1 - Series.erf(x, 3 * work) if x * x <= 3 * work

      x < 0 ? BigDecimal(2) : Series.far_erfc(x, work)
    end
  end

  def gamma(x, digits)
    Series.function(:gamma, x, digits) do |x, work|
      logarithm, sign = Series.log_gamma(x, work)
      raise Math::DomainError, "Numerical argument is out of domain - gamma" if x <= 0 && logarithm.infinite?

      BigMath.exp(logarithm, work) * sign
    end
  end

  def lgamma(x, digits)
    sign = 1
    [Series.function(:lgamma, x, digits) { |x, work| (_, sign = Series.log_gamma(x, work)).first }, sign]
  end

  def frexp(x) = Series.decimal(x, 32, :frexp).then { [it._decimal_shift(-it.exponent), it.exponent] }
  def ldexp(x, exponent) = Series.decimal(x, 32, :ldexp)._decimal_shift(Integer(exponent))
end
