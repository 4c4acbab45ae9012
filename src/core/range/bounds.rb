class Range
  def size
    first, last, exclusive = __parts
    if (limit = Primitive.range_limit(self))
      limit > first ? limit - first : 0
    elsif Integer === first
      first.__send__(:__step_count, last, 1, exclusive) if last.nil? || Numeric === last
    elsif !Primitive.responds_to?(first, :succ)
      __cannot_iterate(first)
    end
  end

  def count(*item)
    return super if block_given? || !item.empty?
    first, last, = __parts
    return Float::INFINITY if Primitive.nil?(first) || Primitive.nil?(last)
    Primitive.range_limit(self) ? size : super
  end

  def first(count = (no_count = true))
    first = Primitive.range_begin(self)
    raise RangeError, "cannot get the first element of beginless range" if Primitive.nil?(first)
    return first if no_count
    count = Primitive.to_long(count)
    raise ArgumentError, "negative array size (or size too big)" if count < 0
    __take(count)
  end

  def last(count = (no_count = true))
    last = Primitive.range_end(self)
    raise RangeError, "cannot get the last element of endless range" if Primitive.nil?(last)
    return last if no_count
    return to_a.last(count) unless (limit = Primitive.range_limit(self))
    count = Primitive.to_long(count)
    raise ArgumentError, "negative array size" if count < 0
    ([limit - count, Primitive.range_begin(self)].max...limit).to_a
  end

  def min(*count)
    first, last, exclusive = __parts
    raise RangeError, "cannot get the minimum of beginless range" if Primitive.nil?(first)
    if block_given?
      raise RangeError, "cannot get the minimum of endless range with custom comparison method" if Primitive.nil?(last)
      return super
    end
    return self.first(*count) unless count.empty?
    first if Primitive.nil?(last) || Primitive.order(first, last) < (exclusive ? 0 : 1)
  end

  def max(*count)
    first, last, exclusive = __parts
    raise RangeError, "cannot get the maximum of endless range" if Primitive.nil?(last)
    if block_given? || (exclusive && !(Numeric === last)) || !count.empty?
      return reverse_each.first(*count) if !block_given? && (first.nil? ? !count.empty? : Primitive.range_limit(self))
      if Primitive.nil?(first)
        raise RangeError, "cannot get the maximum of beginless range with custom comparison method"
      end
      return super
    end
    order = Primitive.nil?(first) ? -1 : Primitive.order(first, last)
    return if order > 0
    return last unless exclusive
    raise TypeError, "cannot exclude non Integer end value" unless Integer === last
    return if order == 0
    raise TypeError, "cannot exclude end value with non Integer begin value" unless Integer === first || first.nil?
    last - 1
  end

  def minmax = block_given? ? super : [min, max]

  def overlap?(other)
    raise TypeError, "wrong argument type #{Primitive.class_name(other)} (expected Range)" unless Range === other
    first, last, exclusive = __parts
    other_first, other_last, other_exclusive = other.__send__(:__parts)
    return false if __empty?(first, other_last, other_exclusive) || __empty?(other_first, last, exclusive)
    if !first.nil? && !other_first.nil?
      return false if (first <=> other_first).nil?
    elsif first.nil? && other_first.nil? && !last.nil? && !other_last.nil?
      return false if (last <=> other_last).nil?
    end
    !__empty?(first, last, exclusive) && !__empty?(other_first, other_last, other_exclusive)
  end

  private

  def __empty?(first, last, exclusive)
    !first.nil? && !last.nil? && Primitive.loose_order(first, last) > (exclusive ? -1 : 0)
  end

  def __include?(value)
    first, last, exclusive = __parts
    if [first, last].any? { |bound| Numeric === bound || Time === bound || Integer.try_convert(bound) }
      return self === value
    end
    return true if first.nil? && last.nil? && (Numeric === value || Time === value)
    if first.nil? || last.nil?
      raise TypeError, "cannot determine inclusion in beginless/endless ranges"
    elsif String === first && String === last
      return false unless (value = String.try_convert(value))
      if first.bytesize == 1 && last.bytesize == 1 && first.ascii_only? && last.ascii_only?
        return value.bytesize == 1 && self === value
      end
    end
    each { |element| return true if Primitive.same?(element, value) }
    false
  end

  def __cover_range?(other)
    first, last, exclusive = __parts
    other_first, other_last, other_exclusive = other.__send__(:__parts)
    return false if (!last.nil? && other_last.nil?) || (!first.nil? && other_first.nil?)
    return false if __empty?(other_first, other_last, other_exclusive)
    return false unless other_first.nil? || self === other_first
    order = last.nil? ? (other_last.nil? ? 0 : 1) : last <=> other_last
    return false if order.nil?
    return order >= 0 if exclusive == other_exclusive
    return order > 0 if exclusive
    order >= 0 || __covers_maximum?(other, last)
  end

  def __covers_maximum?(other, last)
    maximum = other.max
    !maximum.nil? && Primitive.loose_order(last, maximum) >= 0
  rescue TypeError
    false
  end
end
