# frozen_string_literal: true

module BigMath
  # What bigdecimal/math is built on. `work` is always the number of digits to calculate with.
  module Series
    module_function

    def decimal(value, digits, name) = Fixed.arguments(value, digits, name).first

    # Near a root the formulas cancel about as many digits as the argument has, so the block gets that many more.
    def function(name, argument, digits, domain = nil)
      x, digits = Fixed.arguments(argument, digits, name)
      return x if x.nan?
      raise Math::DomainError, "Out of domain argument for #{name}" if domain && !domain.cover?(x)

      work = digits + GUARD_DIGITS + [x.exponent, 0].max + 2 * x.scale
      # Without the guard digits' error, a result that is exact rounds right in every mode.
      with_plain_modes { yield(x, work).mult(1, digits + GUARD_DIGITS / 2) }.mult(1, digits)
    end

    # The modes belong to the fiber.
    def with_plain_modes(&) = Fiber.new(blocking: true, &).resume

    # Adds terms, each of which the block makes from the last and its index, in units of `10**-work`.
    def sum(first, work)
      total = term = first._decimal_shift(work).to_i
      (1..).each { |index| (term = yield(term, index)).abs > 1 ? total += term : break }
      BigDecimal(total)._decimal_shift(-work)
    end

    def units(x, work) = [x._decimal_shift(work).to_i, 10**work]

    def pi(work) = 16 * inverse_atan(5, work) - 4 * inverse_atan(239, work)

    def inverse_atan(n, work)
      sum(BigDecimal(1).div(n, work), work) { |term, k| -term * (2 * k - 1) / ((2 * k + 1) * n * n) }
    end

    def sin(x, work)
      return BigDecimal::NAN unless x.finite?
      return x if x.zero?

      near = x.abs < 4 ? x : x % (2 * pi(work))
      square, one = units(near * near, work)
      sum(near, work) { |term, k| -term * square / (one * 2 * k * (2 * k + 1)) }
    end

    def cos(x, work) = 1 - 2 * sin(x * BigDecimal("0.5"), work)**2

    # The angle of the point, as `atan2` gives it.
    def angle(y, x, work)
      y, x = [y, x].map { it.infinite? ? BigDecimal(it.infinite?) : it * 0 } if x.infinite? || y.infinite?
      half_turn = y.sign.negative? ? -pi(work) : pi(work)
      return x.sign.negative? ? half_turn : y if y.zero?
      return half_turn.div(2, work) if x.zero?
      return half_turn.div(2, work) - atan(x.div(y, work), work) if y.abs > x.abs

      atan(y.div(x, work), work) + (x < 0 ? half_turn : 0)
    end

    # For a tangent of at most one. Halving the angle three times speeds the series.
    def atan(x, work)
      return x if x.exponent < -work

      work -= [x.exponent, 0].min
      3.times { x = x.div(1 + (1 + x * x).sqrt(work), work) }
      square, one = units(x * x, work)
      8 * sum(x, work) { |term, k| -term * square * (2 * k - 1) / (one * (2 * k + 1)) }
    end

    def erf(x, work)
      square, one = units(2 * x * x, work)
      total = sum(x.abs, work) { |term, k| term * square / (one * (2 * k + 1)) }
      (2 * total * BigMath.exp(-x * x, work)).div(pi(work).sqrt(work), work) * (x <=> 0)
    end

    # The asymptotic series, whose terms vanish before they begin to grow if the square of `x` exceeds `3 * work`.
    def far_erfc(x, work)
      return BigDecimal(0) if x.infinite?

      square, one = units(2 * x * x, work)
      total = sum(BigDecimal(1), work) { |term, k| -term * (2 * k - 1) * one / square }
      (total * BigMath.exp(-x * x, work)).div(x * pi(work).sqrt(work), work)
    end

    # The logarithm of gamma's magnitude, and its sign.
    def log_gamma(x, work)
      return [BigDecimal::INFINITY, 1] if x.infinite? || (x <= 0 && x.frac.zero?)
      return [BigDecimal(0), 1] if x == 1 || x == 2
      return [stirling(x, work), 1] if x > 0

      sine = sin(pi(work) * (x % 2), work)
      [BigMath.log(pi(work).div(sine.abs, work), work) - stirling(1 - x, work), sine <=> 0]
    end

    # The series needs a large argument, so a small one is first stepped up.
    def stirling(x, work)
      work += GUARD_DIGITS
      steps = BigDecimal(1)
      steps, x = steps.mult(x, work), x + 1 while x < 4 * work
      total = (x - BigDecimal("0.5")) * BigMath.log(x, work) - x + BigMath.log(2 * pi(work), work).div(2, work)
      power = x
      tangent_numbers(work / 3 + 2).each.with_index(1) do |tangent, k|
        total += BigDecimal(k.odd? ? tangent : -tangent).div(power * ((2 * k - 1) * 4**k * (4**k - 1)), work).round(work, :half_even)
        power = power.mult(x * x, work)
      end
      total - BigMath.log(steps, work)
    end

    # 1, 2, 16, 272 and so on, from which the Bernoulli numbers follow.
    def tangent_numbers(count)
      numbers = (1...count).each_with_object([1]) { |k, list| list << k * list.last }
      (1...count).each { |k| (k...count).each { |j| numbers[j] = (j - k) * numbers[j - 1] + (j - k + 2) * numbers[j] } }
      numbers
    end
  end
  private_constant :Series
end
