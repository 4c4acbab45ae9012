class Numeric
  def step(limit = (no_limit = true; nil), stride = (no_stride = true; 1), to: (no_to = true; limit), by: (no_by = true; stride))
    raise ArgumentError, "to is given twice" unless no_limit || no_to
    raise ArgumentError, "step is given twice" unless no_stride || no_by
    unless block_given?
      arguments = no_limit ? [] : no_stride ? [limit] : [limit, stride]
      options = {}
      options[:by] = by unless no_by
      options[:to] = to unless no_to
      return __step_enumerator(to, by.nil? ? 1 : by, arguments, options)
    end
    unless Integer === self && Integer === to && Integer === by && by != 0
      raise TypeError, "step must be numeric" if by.nil? && !no_stride
      return __step(to, by.nil? ? 1 : by) { |value| yield value }
    end
    index = self
    while by > 0 ? index <= to : index >= to
      yield index
      index += by
    end
    self
  end

  private

  def __step(limit, stride)
    descending = __descends?(stride)
    if Float === self || Float === limit || Float === stride
      limit = descending ? -Float::INFINITY : Float::INFINITY if limit.nil?
      __step_floats(limit, stride, false) { |value| yield value }
    else
      value = self
      until !limit.nil? && (descending ? value < limit : value > limit)
        yield value
        value += stride
      end
    end
    self
  end

  # Each value is computed from the start, so that rounding errors do not add up.
  def __step_floats(limit, stride, exclusive)
    count = Primitive.float_step_count(self, limit, stride, exclusive)
    start, limit, stride = to_f, limit.to_f, stride.to_f
    return (yield start if count > 0) if stride.infinite?
    index = 0
    while index < count
      value = index * stride + start
      yield !exclusive && (stride < 0 ? value < limit : value > limit) ? limit : value
      index += 1
    end
  end

  def __step_enumerator(limit, stride, arguments, options)
    raise ArgumentError, "step can't be 0" if stride == 0
    if Numeric === stride && (limit.nil? || Numeric === limit)
      return Primitive.arithmetic_sequence(self, limit, stride, false, self, :step, *arguments, **options)
    end
    to_enum(:step, *arguments, **options) do
      __descends?(stride)
      __step_count(limit, stride, false)
    end
  end

  def __step_count(limit, stride, exclusive)
    return Float::INFINITY if limit.nil?
    if Float === self || Float === limit || Float === stride
      return Primitive.float_step_count(self, limit, stride, exclusive)
    end
    return 0 if stride > 0 ? self > limit : self < limit
    count = (limit - self).div(stride)
    exclusive && self + count * stride == limit ? count : count + 1
  end

  def __descends?(stride)
    raise ArgumentError, "step can't be 0" if stride == 0
    raise TypeError, "0 can't be coerced into #{stride.class}" unless Float === stride || stride.respond_to?(:>)
    !(stride > 0)
  end
end
