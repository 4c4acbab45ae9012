class Array
  def sort
    return __sorted unless block_given?
    Primitive.array_copy(self).__send__(:__merge_sort) { |left, right| Primitive.order_of(yield(left, right), left, right) }
  end

  def sort!
    Primitive.check_frozen(self)
    return Primitive.array_replace(self, __sorted) unless block_given?
    sorted = Primitive.array_copy(self).__send__(:__merge_sort) { |left, right| Primitive.order_of(yield(left, right), left, right) }
    Primitive.array_replace(self, sorted)
  end

  private

  def __sorted
    Primitive.plain_sort(self) || Primitive.array_copy(self).__send__(:__merge_sort) { |left, right| __order(left, right, nil) }
  end

  # The elements in the order of their keys, by the block or by `<=>`.
  def __sorted_by(keys, block)
    order = Array.new(Primitive.array_size(self)) { |index| index }
    order.__send__(:__merge_sort) { |left, right| __order(Primitive.array_at(keys, left), Primitive.array_at(keys, right), block) }
    order.map { |index| Primitive.array_at(self, index) }
  end

  # Sorts an Array that no program has seen, by the signs that the block gives. It compares the pairs that CRuby does.
  def __merge_sort
    spare = Primitive.array_copy(self)
    __each_merge do |at, middle, stop|
      lower = at
      (Primitive.array_put(spare, lower, Primitive.array_at(self, lower)); lower += 1) while lower < middle
      lower = at
      upper = middle
      while lower < middle
        item = Primitive.array_at(spare, lower)
        if upper < stop && yield(item, other = Primitive.array_at(self, upper)) > 0
          item = other
          upper += 1
        else
          lower += 1
        end
        Primitive.array_put(self, at, item)
        at += 1
      end
    end
  end

  # Yields each pair of neighbouring runs of a top-down merge sort. A range whose halves are sorted has its end negated.
  def __each_merge
    pending = [0, Primitive.array_size(self)]
    top = 2
    while top > 0
      marked = Primitive.array_at(pending, top - 1)
      start = Primitive.array_at(pending, top - 2)
      stop = marked < 0 ? -marked : marked
      middle = (start + stop) >> 1
      if marked > start + 2
        top = Primitive.split_run(pending, top, middle)
      else
        top -= 2
        yield start, middle, stop if stop - start > 1
      end
    end
    self
  end
end
