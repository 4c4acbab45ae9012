# frozen_string_literal: true

module OpenSSL
  class BNError < OpenSSLError; end

  # An Integer under another name.
  class BN
    def initialize(value, base = 10)
      @value = value.is_a?(Integer) || value.is_a?(BN) ? value.to_i : parse(String.new(value), base)
    end

    def to_i = @value
    alias to_int to_i
    def to_bn = self
    def hash = @value.hash
    def eql?(other) = other.is_a?(BN) && self == other
    def ==(other) = (other.is_a?(Integer) || other.is_a?(BN)) && @value == other.to_i
    alias === ==
    def cmp(other) = @value <=> operand(other)
    alias <=> cmp
    def coerce(other) = [other.is_a?(String) ? other : operand(other), other.is_a?(String) ? to_s : @value]

    def to_s(base = 10)
      hex = @value.abs.to_s(16).upcase.rjust(num_bytes * 2, "0")
      case base
      when 10 then @value.to_s
      when 16 then negative? ? "-#{hex}" : hex
      when 2 then zero? ? "".b : [hex].pack("H*")
      else raise ArgumentError, "invalid radix: #{base}"
      end
    end

    def num_bits = @value.abs.bit_length
    def num_bytes = (num_bits + 7) / 8
    def zero? = @value.zero?
    def one? = @value == 1
    def odd? = @value.odd?
    def negative? = @value.negative?
    def bit_set?(bit) = @value.abs[bit] == 1

    def +(other) = BN.new(@value + operand(other))
    def -(other) = BN.new(@value - operand(other))
    def *(other) = BN.new(@value * operand(other))
    def **(other) = BN.new(@value**operand(other))
    def %(other) = BN.new(@value.remainder(divisor(other)))
    def /(other) = [BN.new(@value.quo(divisor(other)).truncate), self % other]
    def <<(count) = BN.new(@value << count)
    def >>(count) = BN.new((@value.abs >> count) * (@value <=> 0))
    def -@ = BN.new(-@value)
    def abs = BN.new(@value.abs)
    def sqr = self * self
    def gcd(other) = BN.new(@value.gcd(operand(other)))
    def mod_add(other, modulus) = BN.new((@value + operand(other)) % divisor(modulus).abs)
    def mod_sub(other, modulus) = BN.new((@value - operand(other)) % divisor(modulus).abs)
    def mod_mul(other, modulus) = BN.new(@value * operand(other) % divisor(modulus).abs)
    def mod_exp(other, modulus) = BN.new(@value.pow(operand(other), divisor(modulus).abs))

    def mod_inverse(modulus)
      modulus = divisor(modulus).abs
      a, b, x, y = @value % modulus, modulus, 1, 0
      a, b, x, y = b, a % b, y, x - a / b * y until b.zero?
      a == 1 ? BN.new(x % modulus) : raise(BNError, "no inverse")
    end

    private

    def operand(other) = (other.is_a?(Integer) ? other : Native.check_type(other, BN)).to_i
    def divisor(other) = operand(other).nonzero? || raise(BNError, "div by zero")

    def parse(text, base)
      return text.unpack1("H*").to_i(16) if base == 2
      raise ArgumentError, "invalid radix: #{base}" unless base == 10 || base == 16

      (text[base == 10 ? /\A-?\d+/ : /\A-?\h+/] or raise BNError, "not a number").to_i(base)
    end
  end
end
