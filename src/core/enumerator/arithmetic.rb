class Enumerator
  class ArithmeticSequence
    def each
      return self unless block_given?
      value, limit, stride, exclusive = __parts
      raise TypeError, "can't iterate from #{value.class}" if value.nil?
      if __floats?
        limit ||= stride < 0 ? -Float::INFINITY : Float::INFINITY
        value.__send__(:__step_floats, limit, stride, exclusive) { |element| yield element }
      else
        remaining = limit && size
        while remaining.nil? || (remaining -= 1) >= 0
          yield value
          value += stride
        end
      end
      self
    end

    def size
      start, limit, stride, exclusive = __parts
      raise TypeError, "can't iterate from #{start.class}" if start.nil?
      start.__send__(:__step_count, limit, stride, exclusive)
    end

    def last(count = (no_count = true))
      start, limit, stride, = __parts
      raise RangeError, "cannot get the last element of endless arithmetic sequence" if limit.nil?
      length = size
      return (start + stride * (length - 1) if length > 0) if no_count
      count = Primitive.to_long(count)
      raise ArgumentError, "negative array size" if count < 0
      ([length - count, 0].max...length).map { |index| start + stride * index }
    end

    def first(*count)
      super unless count.empty? && self.begin.nil?
    end

    def ==(other) = ArithmeticSequence === other && __parts == other.__send__(:__parts)
    alias === ==
    alias eql? ==

    def hash = __parts.hash

    private

    def __parts = [self.begin, self.end, step, exclude_end?]

    def __floats? = Float === self.begin || Float === self.end || Float === step
  end
end
