class Integer
  def times
    return Primitive.sized_enumerator(self, :times, :__count_times) unless block_given?
    index = 0
    while index < self
      yield index
      index += 1
    end
    self
  end

  def upto(limit)
    return Primitive.sized_enumerator(self, :upto, :__count_up, limit) unless block_given?
    index = self
    until index > limit
      yield index
      index += 1
    end
    self
  end

  def downto(limit)
    return Primitive.sized_enumerator(self, :downto, :__count_down, limit) unless block_given?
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

  def __count_times = self < 0 ? 0 : self

  def __count_up(limit) = __count_to(limit, 1)

  def __count_down(limit) = __count_to(limit, -1)

  def __count_to(limit, stride)
    raise ArgumentError, "comparison of Integer with nil failed" if limit.nil?
    __step_count(limit, stride, false)
  end
end
