class Integer
  def times
    return Primitive.enumerator(self, :times) { self < 0 ? 0 : self } unless block_given?
    index = 0
    while index < self
      yield index
      index += 1
    end
    self
  end

  def upto(limit)
    return Primitive.enumerator(self, :upto, limit) { __count_to(limit, 1) } unless block_given?
    index = self
    until index > limit
      yield index
      index += 1
    end
    self
  end

  def downto(limit)
    return Primitive.enumerator(self, :downto, limit) { __count_to(limit, -1) } unless block_given?
    index = self
    until index < limit
      yield index
      index -= 1
    end
    self
  end

  def ceildiv(other) = -(self / (0 - other)).floor

  def coerce(other)
    Integer === other ? [other, self] : [Float(other), Float(self)]
  end

  private

  def __count_to(limit, stride)
    raise ArgumentError, "comparison of Integer with nil failed" if limit.nil?
    __step_count(limit, stride, false)
  end
end
