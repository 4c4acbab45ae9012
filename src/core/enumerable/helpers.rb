# What the collections' own methods share.
module Enumerable
  private

  def __enumerator(name, *arguments) = Primitive.sized_enumerator(self, name, :__same_size, *arguments)

  def __same_size(*) = __size

  def __size = Primitive.check_send(self, :size)

  def __warn_unused_block = Primitive.warning("given block not used")

  def __check_iterable(source)
    return if Primitive.responds_to?(source, :each)
    raise TypeError, "wrong argument type #{Primitive.class_name(source)} (must respond to :each)"
  end

  def __cycle_size(size, times)
    return size if size.nil? || size == 0
    return Float::INFINITY if Primitive.nil?(times)
    times = Primitive.to_long(times)
    times > 0 ? size * times : 0
  end

  # Walks a Hash, which meanwhile takes no new keys.
  def __each_position(table)
    at = Primitive.hash_enter(table)
    begin
      yield at while (at = Primitive.hash_next(table, at)) >= 0
    ensure
      Primitive.hash_leave(table)
    end
    table
  end

  # The binary search of `bsearch`, over the Integers in low...high.
  def __bisect(low, high)
    found = nil
    while low < high
      middle = (low + high) >> 1
      verdict = yield middle
      direction = __bisect_direction(verdict)
      return middle if direction == 0
      found = middle if true == verdict
      direction < 0 ? high = middle : low = middle + 1
    end
    found
  end

  def __bisect_direction(verdict)
    return 1 unless verdict
    return -1 if true == verdict
    return Primitive.order(verdict, 0) if Numeric === verdict
    raise TypeError, "wrong argument type #{Primitive.class_name(verdict)} (must be numeric, true, false or nil)"
  end
end
