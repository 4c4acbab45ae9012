# A block may resize the Array, so every loop reads its size afresh.
class Array
  def initialize(size = (no_size = true), filler = (no_filler = true; nil))
    return __initialize_empty(block_given?) if no_size
    if no_filler && !(Integer === size) && (source = Primitive.try_array(size))
      return Primitive.array_replace(self, source)
    end
    size = Primitive.array_initial_size(self, size)
    return Primitive.array_fill(self, size, filler) unless block_given?
    Primitive.warning("block supersedes default value argument") unless no_filler
    Primitive.array_reserve(self, size)
    index = 0
    while index < size
      Primitive.array_store(self, index, yield(index))
      index += 1
    end
    self
  end

  def each
    return __enumerator(:each) unless block_given?
    index = 0
    while index < Primitive.array_size(self)
      yield Primitive.array_at(self, index)
      index += 1
    end
    self
  end

  def each_index
    return __enumerator(:each_index) unless block_given?
    index = 0
    while index < Primitive.array_size(self)
      yield index
      index += 1
    end
    self
  end

  def reverse_each
    return __enumerator(:reverse_each) unless block_given?
    index = Primitive.array_size(self)
    while (index -= 1) >= 0
      yield Primitive.array_at(self, index)
      index = Primitive.array_size(self) if index > Primitive.array_size(self)
    end
    self
  end

  def map
    return __enumerator(:map) unless block_given?
    result = Primitive.array_copy(self)
    index = 0
    while index < Primitive.array_size(self)
      Primitive.array_put(result, index, yield(Primitive.array_at(self, index)))
      index += 1
    end
    Primitive.array_truncate(result, index)
  end
  alias collect map

  def map!
    return __enumerator(:map!) unless block_given?
    Primitive.check_frozen(self)
    index = 0
    while index < Primitive.array_size(self)
      Primitive.array_store(self, index, yield(Primitive.array_at(self, index)))
      index += 1
    end
    self
  end
  alias collect! map!

  def select
    return __enumerator(:select) unless block_given?
    result = []
    index = 0
    while index < Primitive.array_size(self)
      element = Primitive.array_at(self, index)
      Primitive.array_push(result, element) if yield element
      index += 1
    end
    result
  end
  alias filter select

  def reject
    return __enumerator(:reject) unless block_given?
    result = []
    index = 0
    while index < Primitive.array_size(self)
      element = Primitive.array_at(self, index)
      Primitive.array_push(result, element) unless yield element
      index += 1
    end
    result
  end

  def select!
    return __enumerator(:select!) unless block_given?
    self if __keep { |element| yield element }
  end
  alias filter! select!

  def keep_if
    return __enumerator(:keep_if) unless block_given?
    __keep { |element| yield element }
    self
  end

  def reject!
    return __enumerator(:reject!) unless block_given?
    self if __keep { |element| yield(element) ? false : true }
  end

  def delete_if
    return __enumerator(:delete_if) unless block_given?
    __keep { |element| yield(element) ? false : true }
    self
  end

  def take_while
    return Primitive.enumerator(self, :take_while) unless block_given?
    Primitive.array_slice(self, 0, __index { |element| yield(element) ? false : true } || Primitive.array_size(self))
  end

  def drop_while
    return Primitive.enumerator(self, :drop_while) unless block_given?
    index = __index { |element| yield(element) ? false : true }
    (index && Primitive.array_slice(self, index, Primitive.array_size(self))) || []
  end

  def cycle(times = nil)
    unless block_given?
      return Primitive.enumerator(self, :cycle, *[times].compact) { __cycle_size(Primitive.array_size(self), times) }
    end
    remaining = Primitive.nil?(times) ? nil : Primitive.to_long(times)
    while Primitive.array_size(self) > 0 && (remaining.nil? || (remaining -= 1) >= 0)
      __index { |element| yield element; false }
    end
  end

  def sum(total = 0)
    return __sum_objects(total) { |element| block_given? ? yield(element) : element } unless Numeric === total
    return Primitive.array_sum(self, total) unless block_given?
    index = 0
    while index < Primitive.array_size(self)
      total = Primitive.sum_add(total, yield(Primitive.array_at(self, index)))
      index += 1
    end
    Primitive.sum_result(total)
  end

  def sort_by!(&block)
    return __enumerator(:sort_by!) unless block_given?
    Primitive.check_frozen(self)
    Primitive.array_size(self) > 1 ? Primitive.array_replace(self, sort_by(&block)) : self
  end

  def to_h
    hash = Primitive.hash_with_room(Primitive.array_size(self))
    index = 0
    while index < Primitive.array_size(self)
      element = Primitive.array_at(self, index)
      Primitive.hash_store_pair(hash, block_given? ? yield(element) : element, index)
      index += 1
    end
    hash
  end

  def zip(*others)
    partner = Primitive.array_at(others, 0)
    return __zip_with(partner) { |pair| yield pair } if block_given? && Primitive.array_size(others) == 1 && Array === partner
    (!block_given? && Primitive.array_zip(self, others)) || __zip(others, block_given?) { |row| yield row }
  end

  private

  def __sum_objects(total)
    __index { |element| total = total.__send__(:+, yield(element)); false }
    total
  end

  def __zip_with(partner)
    index = 0
    while index < Primitive.array_size(self)
      yield [Primitive.array_at(self, index), Primitive.array_at(partner, index)]
      index += 1
    end
  end

  def __zip(others, has_block)
    size = Primitive.array_size(self)
    others = others.map { |other| Primitive.try_array(other) || __take_for_zip(other, size) }
    rows = [] unless has_block
    index = 0
    while index < Primitive.array_size(self)
      row = Primitive.array_row(Primitive.array_at(self, index), others, index)
      rows ? Primitive.array_push(rows, row) : yield(row)
      index += 1
    end
    rows
  end

  def __size = Primitive.array_size(self)

  def __initialize_empty(has_block)
    Primitive.array_initial_size(self, 0)
    Primitive.warning("given block not used", :verbose) if has_block
    self
  end

  # Removes the elements that the block refuses, even if it then raises, and says whether there were any.
  def __keep
    Primitive.check_frozen(self)
    kept = seen = 0
    begin
      while seen < Primitive.array_size(self)
        element = Primitive.array_at(self, seen)
        if yield element
          Primitive.array_store(self, kept, element) if kept < seen
          kept += 1
        end
        seen += 1
      end
    ensure
      Primitive.array_close_gap(self, kept, seen)
    end
    kept < seen
  end

  def __take_for_zip(source, count)
    __check_iterable(source)
    taken = []
    source.each { |*values| break if (taken << Primitive.pack(values)).size >= count } if count > 0
    taken
  end
end
