module Comparable
  def <(other) = Primitive.order_of(self <=> other, self, other) < 0
  def <=(other) = Primitive.order_of(self <=> other, self, other) <= 0
  def >(other) = Primitive.order_of(self <=> other, self, other) > 0
  def >=(other) = Primitive.order_of(self <=> other, self, other) >= 0

  def ==(other)
    return true if Primitive.identical?(self, other)
    # A `<=>` that falls back on `==` would never end without the guard.
    return false unless Primitive.enter_comparison(self, other)
    begin
      order = self <=> other
      !Primitive.nil?(order) && Primitive.order_of(order, self, other) == 0
    ensure
      Primitive.leave_comparison(self)
    end
  end

  def between?(min, max)
    Primitive.order_of(self <=> min, self, min) >= 0 && Primitive.order_of(self <=> max, self, max) <= 0
  end

  def clamp(min, max = (by_range = true))
    if by_range
      raise TypeError, "wrong argument type #{Primitive.type_name(min)} (expected Range)" unless Range === min
      max = min.end
      raise ArgumentError, "cannot clamp with an exclusive range" if !max.nil? && min.exclude_end?
      min = min.begin
    end
    if !min.nil? && !max.nil? && Primitive.order_of(min <=> max, min, max) > 0
      raise ArgumentError, "min argument must be less than or equal to max argument"
    end
    unless min.nil?
      order = Primitive.order_of(self <=> min, self, min)
      return order == 0 ? self : min if order <= 0
    end
    max.nil? || Primitive.order_of(self <=> max, self, max) <= 0 ? self : max
  end
end
