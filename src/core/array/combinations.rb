class Array
  def combination(count)
    return __choices(:combination, :__combination_count, count) unless block_given?
    count = Primitive.to_long(count)
    count == 2 ? __each_two { |pair| yield pair } : __each_choice(:combination, count) { |choice| yield choice }
  end

  def permutation(count = (no_count = true; nil))
    unless block_given?
      return Primitive.sized_enumerator(self, :permutation, :__permutation_count) if no_count
      return Primitive.sized_enumerator(self, :permutation, :__permutation_count, count)
    end
    __each_choice(:permutation, count) { |choice| yield choice }
  end

  def repeated_combination(count)
    return __choices(:repeated_combination, :__repeated_combination_count, count) unless block_given?
    __each_choice(:repeated_combination, Primitive.to_long(count)) { |choice| yield choice }
  end

  def repeated_permutation(count)
    return __choices(:repeated_permutation, :__repeated_permutation_count, count) unless block_given?
    __each_choice(:repeated_permutation, Primitive.to_long(count)) { |choice| yield choice }
  end

  private

  def __choices(name, sizer, count)
    Primitive.to_long(count)
    Primitive.sized_enumerator(self, name, sizer, count)
  end

  def __combination_count(count) = Primitive.choice_count(self, :combination, count)

  def __permutation_count(count = nil) = Primitive.choice_count(self, :permutation, count)

  def __repeated_combination_count(count) = Primitive.choice_count(self, :repeated_combination, count)

  def __repeated_permutation_count(count) = Primitive.choice_count(self, :repeated_permutation, count)

  def __each_choice(name, count)
    choices = Primitive.choices(self, name, count)
    while (choice = Primitive.next_choice(choices))
      yield choice
    end
    self
  end

  # A pair that the block takes apart is never allocated.
  def __each_two
    items = Primitive.array_copy(self)
    first = 0
    second = 1
    while second < Primitive.array_size(items)
      yield [Primitive.array_at(items, first), Primitive.array_at(items, second)]
      second = (first += 1) + 1 if (second += 1) == Primitive.array_size(items)
    end
    self
  end
end
