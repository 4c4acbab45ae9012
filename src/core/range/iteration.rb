class Range
  def each
    return __enumerator(:each) unless block_given?
    limit = Primitive.range_limit(self)
    return __each_successor { |element| yield element } unless limit
    index = Primitive.range_begin(self)
    while index < limit
      yield index
      index += 1
    end
    self
  end

  def reverse_each
    return Primitive.sized_enumerator(self, :reverse_each, :__reverse_size) unless block_given?
    first, last, exclusive = __parts
    __cannot_iterate(last) if Primitive.nil?(last)
    return super unless Integer === last && (Integer === first || Primitive.nil?(first))
    index = exclusive ? last - 1 : last
    while first.nil? || index >= first
      yield index
      index -= 1
    end
    self
  end

  def step(stride = (no_stride = true; 1))
    return __step_enumerator(:step, stride, no_stride) unless block_given?
    limit = Primitive.range_limit(self)
    return __step(stride, no_stride) { |element| yield element } unless limit && Integer === stride && stride > 0
    index = Primitive.range_begin(self)
    while index < limit
      yield index
      index += stride
    end
    self
  end

  def %(stride, &block) = block ? step(stride, &block) : __step_enumerator(:%, stride, false)

  def to_set(*arguments, &block)
    raise RangeError, "cannot convert endless range to a set" if Primitive.nil?(Primitive.range_end(self))
    super
  end

  def bsearch
    first, last, exclusive = __parts
    floats = Float === first || Float === last
    unless floats || (Integer === first ? last.nil? || Integer === last : first.nil? && Integer === last)
      raise TypeError, "can't do binary search for #{Primitive.class_name(first)}"
    end
    return Primitive.enumerator(self, :bsearch) unless block_given?
    if floats
      low = Primitive.float_rank(first.nil? ? -Float::INFINITY : Float(first))
      high = Primitive.float_rank(last.nil? ? Float::INFINITY : Float(last))
      rank = __bisect(low, exclusive ? high : high + 1) { |middle| yield Primitive.float_of_rank(middle) }
      return rank && Primitive.float_of_rank(rank)
    end
    first ||= __gallop(last, -1) { |probe| yield probe }
    limit = last ? (exclusive ? last : last + 1) : __gallop(first, 1) { |probe| yield probe } + 1
    __bisect(first, limit) { |middle| yield middle }
  end

  private

  def __parts = [Primitive.range_begin(self), Primitive.range_end(self), Primitive.range_exclusive?(self)]

  def __cannot_iterate(start) = raise(TypeError, "can't iterate from #{Primitive.class_name(start)}")

  # Doubles the distance from `start` until the block stops pointing further in that direction.
  def __gallop(start, direction)
    distance = direction
    distance *= 2 while __bisect_direction(yield(start + distance)) == direction
    start + distance
  end

  def __each_successor
    element, last, exclusive = __parts
    if Symbol === element && (Symbol === last || last.nil?)
      Range.new(element.to_s, last&.to_s, exclusive).each { |name| yield name.to_sym }
    elsif String === element && last
      if (characters = Primitive.characters_up_to(element, last, exclusive))
        index = -1
        yield Primitive.array_at(characters, index) while (index += 1) < Primitive.array_size(characters)
      else
        element.upto(last, exclusive) { |string| yield string }
      end
    else
      __cannot_iterate(element) unless Primitive.responds_to?(element, :succ)
      if Integer === element && last.nil?
        (yield element; element += 1) while true
      end
      element = element.dup if String === element
      while (order = Primitive.nil?(last) ? -1 : Primitive.loose_order(element, last)) < 0
        following = element.succ if String === element
        yield element
        element = following || element.succ
      end
      yield element if order == 0 && !exclusive
    end
    self
  end

  def __check_step(stride, no_stride)
    first, last, = __parts
    steps_by_one = Numeric === first || String === first || Symbol === first || (Primitive.nil?(first) && Numeric === last)
    raise ArgumentError, "step is required for non-numeric ranges" if no_stride && !steps_by_one
    raise ArgumentError, "step can't be 0" if Numeric === first && Primitive.same?(stride, 0)
  end

  def __step_enumerator(name, stride, no_stride)
    __check_step(stride, no_stride)
    first, last, exclusive = __parts
    arguments = no_stride ? [] : [stride]
    if Numeric === stride && (Numeric === first ? last.nil? || Numeric === last : first.nil? && Numeric === last)
      raise ArgumentError, "step can't be 0" if stride == 0
      return Primitive.arithmetic_sequence(first, last, stride, exclusive, self, name, *arguments)
    end
    raise ArgumentError, "#step for non-numeric beginless ranges is meaningless" if Primitive.nil?(first)
    Primitive.enumerator(self, name, *arguments)
  end

  def __step(stride, no_stride, &block)
    __check_step(stride, no_stride)
    first, last, exclusive = __parts
    raise ArgumentError, "#step iteration for beginless ranges is meaningless" if Primitive.nil?(first)
    if Numeric === first && Numeric === stride && (last.nil? || Numeric === last)
      Primitive.arithmetic_sequence(first, last, stride, exclusive, self, :step).each(&block)
    elsif (String === first || Symbol === first) && Integer === stride
      index = -1
      __each_successor { |element| yield element if stride > 0 ? (index += 1) % stride == 0 : (index += 1) == 0 }
    else
      __step_by_addition(first, last, exclusive, stride, &block)
    end
    self
  end

  def __step_by_addition(element, last, exclusive, stride)
    (yield element; element += stride) while Primitive.nil?(last)
    direction = Primitive.loose_order(element, last)
    return (yield element unless exclusive) if direction == 0
    return unless direction == Primitive.loose_order(element, element + stride)
    while (order = Primitive.loose_order(element, last)) == direction
      yield element
      element += stride
    end
    yield element if order == 0 && !exclusive
  end

  def __reverse_size
    first, last, = __parts
    __cannot_iterate(last) if Primitive.nil?(last)
    return Integer === last ? Float::INFINITY : __cannot_iterate(last) if Primitive.nil?(first)
    __cannot_iterate(last) if Integer === first ? !(Numeric === last) : !first.respond_to?(:succ)
    size
  end
end
