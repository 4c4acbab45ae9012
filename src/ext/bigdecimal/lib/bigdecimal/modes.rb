# frozen_string_literal: true

# The settings of the current thread: how to round, how many digits to keep, and which results raise.
class BigDecimal
  EXCEPTION_INFINITY, EXCEPTION_NaN, EXCEPTION_UNDERFLOW, EXCEPTION_OVERFLOW = 1, 2, 4, 1
  EXCEPTION_ZERODIVIDE, EXCEPTION_ALL, ROUND_MODE = 16, 255, 256
  ROUND_UP, ROUND_DOWN, ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN = *1..7

  module Support
    ROUNDINGS = {
      up: ROUND_UP, down: ROUND_DOWN, truncate: ROUND_DOWN, half_up: ROUND_HALF_UP, default: ROUND_HALF_UP,
      half_down: ROUND_HALF_DOWN, ceiling: ROUND_CEILING, ceil: ROUND_CEILING, floor: ROUND_FLOOR,
      half_even: ROUND_HALF_EVEN, banker: ROUND_HALF_EVEN
    }.freeze

    module_function

    def rounding = Thread.current[:"BigDecimal.rounding_mode"] || ROUND_HALF_UP
    def exceptions = Thread.current[:"BigDecimal.exception_mode"] || 0
    def limit = Thread.current[:"BigDecimal.precision_limit"] || 0

    # Zero asks for the natural count, within the limit.
    def digits_for(asked, natural) = asked > 0 ? asked : limit > 0 ? [limit, natural].min : natural

    def unlimited
      BigDecimal.save_limit do
        BigDecimal.limit(0)
        yield
      end
    end

    def saving(key)
      saved = Thread.current[key]
      yield
    ensure
      Thread.current[key] = saved
    end

    def integer(value) = Integer.try_convert(value) || raise(TypeError, "no implicit conversion of #{value.class} into Integer")

    def rounding_of(mode)
      if Hash === mode
        half = mode[:half] or return rounding
        return ROUNDINGS.fetch(:"half_#{half.to_s.downcase}") { raise ArgumentError, "invalid rounding mode (#{half})" }
      end
      code = Symbol === mode ? ROUNDINGS[mode] : integer(mode)
      code&.between?(ROUND_UP, ROUND_HALF_EVEN) ? code : raise(ArgumentError, "invalid rounding mode#{" (#{mode})" if Symbol === mode}")
    end

    def precision_of(digits)
      digits = integer(digits)
      digits < 0 ? raise(ArgumentError, "negative precision") : digits
    end

    # `divisor` is positive.
    def divide(dividend, divisor, mode)
      quotient, remainder = dividend.abs.divmod(divisor)
      half = 2 * remainder <=> divisor
      grows = remainder > 0 && case mode
                               when ROUND_UP then true
                               when ROUND_CEILING then dividend > 0
                               when ROUND_FLOOR then dividend < 0
                               when ROUND_HALF_UP then half >= 0
                               when ROUND_HALF_DOWN then half > 0
                               when ROUND_HALF_EVEN then half > 0 || (half == 0 && quotient.odd?)
                               end
      (grows ? quotient + 1 : quotient) * (dividend <=> 0)
    end

    def checked(value, always = false)
      return value if value.finite? || !(always || exceptions.anybits?(value.nan? ? EXCEPTION_NaN : EXCEPTION_INFINITY))
      raise FloatDomainError, "Computation results in '#{value}'#{" (Not a Number)" if value.nan?}"
    end
  end
  private_constant :Support

  class << self
    def mode(which, setting = nil)
      if which == ROUND_MODE
        return setting.nil? ? Support.rounding : Thread.current[:"BigDecimal.rounding_mode"] = Support.rounding_of(setting)
      end
      raise ArgumentError, "first argument for BigDecimal.mode invalid" if Support.integer(which).nobits?(EXCEPTION_ALL)
      return Support.exceptions if setting.nil?
      raise ArgumentError, "second argument must be true or false" unless setting == true || setting == false
      flags = which & (EXCEPTION_INFINITY | EXCEPTION_NaN | EXCEPTION_UNDERFLOW | EXCEPTION_ZERODIVIDE)
      Thread.current[:"BigDecimal.exception_mode"] = setting ? Support.exceptions | flags : Support.exceptions & ~flags
    end

    def limit(digits = nil)
      previous = Support.limit
      raise ArgumentError, "argument must be positive" if digits && Support.integer(digits) < 0
      Thread.current[:"BigDecimal.precision_limit"] = digits.to_int if digits
      previous
    end

    def save_rounding_mode(&) = Support.saving(:"BigDecimal.rounding_mode", &)
    def save_exception_mode(&) = Support.saving(:"BigDecimal.exception_mode", &)
    def save_limit(&) = Support.saving(:"BigDecimal.precision_limit", &)
  end
end
