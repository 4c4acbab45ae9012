class Numeric
  include Comparable

  def coerce(other)
    return [other, self] if Primitive.class_of(self).equal?(Primitive.class_of(other))
    converted = Float(self)
    [Float(other), converted]
  end

  def +@ = self
  def dup = self

  def clone(freeze: true)
    return self if true.equal?(freeze) || nil.equal?(freeze)
    raise ArgumentError, "can't unfreeze #{self.class}" if false.equal?(freeze)
    raise ArgumentError, "unexpected value for freeze: #{freeze.class}"
  end

  def <=>(other) = equal?(other) || self == other ? 0 : nil

  def integer? = false
  def finite? = true
  def infinite? = nil
  def zero? = self == 0 ? true : false
  def nonzero? = zero? ? nil : self
  def to_int = to_i

  def abs = self < 0 ? -self : self
  alias magnitude abs

  def div(other)
    raise ZeroDivisionError, "divided by 0" if 0 == other
    (self / other).floor
  end

  def fdiv(other) = Float(self) / other

  def %(other) = self - other * div(other)
  alias modulo %

  def divmod(other) = [div(other), self % other]

  def floor(*digits) = Float(self).floor(*digits)
  def ceil(*digits) = Float(self).ceil(*digits)
  def round(...) = Float(self).round(...)
  def truncate(*digits) = Float(self).truncate(*digits)

  def numerator = to_r.numerator
  def denominator = to_r.denominator

  def real? = true
  def real = self
  def abs2 = self * self
  def polar = [abs, arg]

  def imaginary = 0
  alias imag imaginary

  def conjugate = self
  alias conj conjugate

  def rectangular = [self, 0]
  alias rect rectangular

  def arg = self < 0 ? Math::PI : 0
  alias angle arg
  alias phase arg

  def singleton_method_added(name)
    singleton_class.remove_method(name)
    raise TypeError, "can't define singleton method \"#{name}\" for #{self.class}"
  end
end

class Float
  def coerce(other) = [Float(other), self]
  def numerator = finite? ? to_r.numerator : self
  def denominator = finite? ? to_r.denominator : 1
end
