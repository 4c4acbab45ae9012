class Complex < Numeric
  class << self
    def rectangular(real, imaginary = 0) = Primitive.complex(__real(real), __real(imaginary))
    alias rect rectangular

    def polar(magnitude, angle = 0)
      magnitude, angle = __real(magnitude), __real(angle)
      return Primitive.complex(magnitude, 0.0) if 0.equal?(magnitude) || 0.equal?(angle) || 0.0.eql?(angle)
      return Primitive.complex(-magnitude, 0.0) if Math::PI.eql?(angle)
      return Primitive.complex(0.0, magnitude) if (Math::PI / 2).eql?(angle)
      Primitive.complex(magnitude * Math.cos(angle), magnitude * Math.sin(angle))
    end

    private

    def __real(value)
      return value if Numeric === value && value.real?
      return value.real if Complex === value && value.imaginary == 0
      raise TypeError, "not a real"
    end

    def __operand(value, exception)
      value = Primitive.parse_complex(value, exception) if String === value
      Complex === value && !(Float === value.imaginary) && value.imaginary == 0 ? value.real : value
    end

    def __convert(real, imaginary, lone, exception)
      raise TypeError, "can't convert nil into Complex" if exception && (nil.equal?(real) || nil.equal?(imaginary))
      real, imaginary = __operand(real, exception), __operand(imaginary, exception)
      return if nil.equal?(real) || nil.equal?(imaginary)
      return real if Complex === real && 0.equal?(imaginary)
      if lone
        return real.real? ? Primitive.complex(real, 0) : real if Numeric === real
        return __ask_to_c(real, exception)
      end
      if Numeric === real && Numeric === imaginary
        both_real = real.real? & imaginary.real?
        return both_real ? Primitive.complex(real, imaginary) : real + imaginary * I
      end
      rectangular(real, imaginary) if exception || Numeric === imaginary
    end

    def __ask_to_c(value, exception)
      raise TypeError, "can't convert #{Primitive.type_name(value)} into Complex" unless value.respond_to?(:to_c, true)
      result = value.__send__(:to_c)
      return result if Complex === result
      raise TypeError, "can't convert #{value.class} to Complex (#{value.class}#to_c gives #{result.class})"
    rescue StandardError
      raise if exception
    end
  end

  def to_c = self
  def to_i = __only_real("Integer").to_i
  def to_f = __only_real("Float").to_f
  def to_r = 0.0.eql?(@_imaginary) ? @_real.to_r : __only_real("Rational").to_r

  def rationalize(*tolerance)
    raise ArgumentError, "wrong number of arguments (given #{tolerance.size}, expected 0..1)" if tolerance.size > 1
    __only_real("Rational").rationalize(*tolerance)
  end

  def to_s = __format(@_real.to_s, @_imaginary.abs.to_s)
  def inspect = "(#{__format(@_real.inspect, @_imaginary.abs.inspect)})"

  private

  def marshal_dump = [@_real, @_imaginary]

  def __only_real(target)
    raise RangeError, "can't convert #{self} into #{target}" if Float === @_imaginary || !(@_imaginary == 0)
    @_real
  end

  def __format(real, imaginary)
    negative = Float === @_imaginary && @_imaginary == 0 ? 1 / @_imaginary < 0 : @_imaginary < 0
    "#{real}#{negative ? "-" : "+"}#{imaginary}#{"*" unless imaginary.getbyte(-1)&.between?(48, 57)}i"
  end
end

class Numeric
  def to_c = Primitive.complex(self, 0)
  def i = Primitive.complex(0, self)
end

module Kernel
  module_function

  def Complex(real, imaginary = (lone = true; 0), exception: true)
    unless true.equal?(exception) || false.equal?(exception)
      raise ArgumentError, "expected true or false as exception: #{exception.inspect}"
    end
    plain = (Float === real || Integer === real) && (Float === imaginary || Integer === imaginary)
    return Primitive.complex(real, imaginary) if plain
    return real if lone && Complex === real
    Complex.__send__(:__convert, real, imaginary, lone, exception)
  end
end
