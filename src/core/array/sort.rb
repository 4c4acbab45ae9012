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

  # Sorts an Array that no program has seen, by the signs that the block gives.
  def __merge_sort
    return self if Primitive.array_size(self) < 2
    sort = Primitive.merge_sort(self)
    nil while Primitive.merge_on(sort, yield(Primitive.merge_left(sort), Primitive.merge_right(sort)))
    self
  end
end
