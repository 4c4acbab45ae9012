module Enumerable
  def inject(total = (no_total = true; nil), operator = (no_operator = true))
    return __inject_operator(total, no_total, operator, no_operator, block_given?) unless no_operator && block_given?
    each do |*values|
      total = no_total ? Primitive.pack(values) : yield(total, Primitive.pack(values))
      no_total = nil
    end
    total
  end
  alias reduce inject

  def sum(total = 0)
    if !block_given? && (closed_form = Primitive.range_sum(self, total))
      return closed_form
    end
    each do |*values|
      item = Primitive.pack(values)
      total = Primitive.sum_add(total, block_given? ? yield(item) : item)
      nil
    end
    Primitive.sum_result(total)
  end

  def sort(&block) = __items.sort!(&block)

  def sort_by
    return __enumerator(:sort_by) unless block_given?
    __with_keys(nil, nil) { |item| yield item }
  end

  def min(count = nil, &block) = __extreme(count, -1, block)

  def max(count = nil, &block) = __extreme(count, 1, block)

  def minmax(&block) = __items.minmax(&block)

  def min_by(count = nil)
    return __enumerator(:min_by, *[count].compact) unless block_given?
    __extreme_by(count, -1) { |item| yield item }
  end

  def max_by(count = nil)
    return __enumerator(:max_by, *[count].compact) unless block_given?
    __extreme_by(count, 1) { |item| yield item }
  end

  def minmax_by
    return __enumerator(:minmax_by) unless block_given?
    least = greatest = least_key = greatest_key = started = nil
    each do |*values|
      item = Primitive.pack(values)
      key = yield item
      least, least_key = item, key if !started || Primitive.order(key, least_key) < 0
      greatest, greatest_key = item, key if !started || Primitive.order(key, greatest_key) > 0
      started = true
      nil
    end
    [least, greatest]
  end

  private

  def __inject_operator(total, no_total, operator, no_operator, has_block)
    raise ArgumentError, "wrong number of arguments (given 0, expected 1..2)" if no_total
    Primitive.warning("given block not used", :verbose) if has_block
    operator, total, no_total = total, nil, true if no_operator
    if :+ == operator && (no_total || Integer === total) && (sum = Primitive.integer_total(self))
      return no_total ? sum : total + sum
    end
    each do |*values|
      total = no_total ? Primitive.pack(values) : __apply(total, operator, Primitive.pack(values))
      no_total = nil
    end
    total
  end

  # The usual operators have calls of their own, which the JIT can inline.
  def __apply(left, operator, right)
    return left + right if :+ == operator
    :* == operator ? left * right : Primitive.call_public(left, operator, right)
  end

  def __extreme(count, direction, block)
    unless Primitive.nil?(count)
      items = __items
      return Primitive.extremes(items, items, count, direction, &block)
    end
    best = started = nil
    each do |*values|
      item = Primitive.pack(values)
      best = item if !started || direction == __order(item, best, block)
      started = true
      nil
    end
    best
  end

  def __order(left, right, block)
    return Primitive.order_of(block.yield(left, right), left, right) if block
    Primitive.plain_order(left, right) || Primitive.order_of(left.__send__(:<=>, right), left, right)
  end

  def __extreme_by(count, direction)
    return __with_keys(Primitive.to_long(count), direction) { |item| yield item } unless Primitive.nil?(count)
    best = best_key = started = nil
    each do |*values|
      item = Primitive.pack(values)
      key = yield item
      if !started || Primitive.order(key, best_key) == direction
        best = item
        best_key = key
        started = true
      end
      nil
    end
    best
  end

  # Sorts by the block's keys: everything, or the `count` that are furthest in `direction`.
  def __with_keys(count, direction)
    items = []
    keys = []
    each do |*values|
      item = Primitive.pack(values)
      Primitive.array_push(keys, yield(item))
      Primitive.array_push(items, item)
      nil
    end
    return Primitive.extremes(items, keys, count, direction) if count
    Primitive.plain_sort_by(items, keys) || items.__send__(:__sorted_by, keys, nil)
  end
end
