module Enumerable
  def each_with_index(*arguments)
    return __enumerator(:each_with_index, *arguments) unless block_given?
    index = -1
    if Primitive.array_size(arguments) == 0
      each { |*values| yield Primitive.pack(values), index += 1 }
    else
      each(*arguments) { |*values| yield Primitive.pack(values), index += 1 }
    end
    self
  end

  def each_with_object(memo)
    return __enumerator(:each_with_object, memo) unless block_given?
    each { |*values| yield Primitive.pack(values), memo }
    memo
  end

  def each_entry(*arguments)
    return __enumerator(:each_entry, *arguments) unless block_given?
    each(*arguments) { |*values| yield Primitive.pack(values); nil }
    self
  end

  def reverse_each(*arguments)
    return __enumerator(:reverse_each, *arguments) unless block_given?
    __items(*arguments).reverse_each { |item| yield item }
    self
  end

  def each_slice(given)
    length = Primitive.to_long(given)
    raise ArgumentError, "invalid slice size" if length <= 0
    return Primitive.sized_enumerator(self, :each_slice, :__slice_count, given) unless block_given?
    slice = []
    each do |*values|
      Primitive.array_push(slice, Primitive.pack(values))
      next if Primitive.array_size(slice) < length
      full = slice
      slice = []
      yield full
    end
    yield slice if Primitive.array_size(slice) > 0
    self
  end

  def each_cons(given)
    length = Primitive.to_long(given)
    raise ArgumentError, "invalid size" if length <= 0
    return Primitive.sized_enumerator(self, :each_cons, :__window_count, given) unless block_given?
    length == 2 ? __each_neighbours { |pair| yield pair } : __each_window(length) { |window| yield window }
    self
  end

  def cycle(times = (no_times = true; nil))
    unless block_given?
      return Primitive.enumerator(self, :cycle, *(no_times ? [] : [times])) { __cycle_size(__size, times) }
    end
    remaining = Primitive.nil?(times) ? nil : Primitive.to_long(times)
    return if remaining && remaining <= 0
    items = []
    each do |*values|
      Primitive.array_push(items, Primitive.pack(values))
      yield Primitive.pack(values)
      nil
    end
    items.cycle(remaining && remaining - 1) { |item| yield item }
  end

  def chain(*others) = Enumerator::Chain.new(self, *others)

  def chunk(&categorize)
    return __enumerator(:chunk) unless categorize
    __generate do |out|
      key = chunk = nil
      each do |*values|
        item = Primitive.pack(values)
        category = categorize.call(item)
        if chunk && :_alone != key && Primitive.same?(key, category)
          chunk << item
        else
          __check_category(category)
          out << [key, chunk] if chunk
          key = category
          chunk = Primitive.nil?(key) || :_separator == key ? nil : [item]
        end
        nil
      end
      out << [key, chunk] if chunk
    end
  end

  def slice_when(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    __slice_between(block, true)
  end

  def chunk_while(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    __slice_between(block, false)
  end

  def slice_before(*pattern, &block)
    __check_slicer(pattern, block)
    __generate do |out|
      slice = nil
      each do |*values|
        item = Primitive.pack(values)
        starts = block ? block.call(item) : pattern[0] === item
        out << slice if starts && slice
        starts || !slice ? slice = [item] : slice << item
        nil
      end
      out << slice if slice
    end
  end

  def slice_after(*pattern, &block)
    __check_slicer(pattern, block)
    __generate do |out|
      slice = nil
      each do |*values|
        item = Primitive.pack(values)
        (slice ||= []) << item
        next unless block ? block.call(item) : pattern[0] === item
        out << slice
        slice = nil
      end
      out << slice if slice
    end
  end

  private

  def __slice_count(given)
    length = Primitive.to_long(given)
    size = __size
    size.nil? || size == Float::INFINITY ? size : (size + length - 1).div(length)
  end

  def __window_count(given)
    size = __size
    size && [size - Primitive.to_long(given) + 1, 0].max
  end

  # A pair that the block takes apart is never allocated.
  def __each_neighbours
    last = Primitive
    each do |*values|
      before = last
      last = Primitive.pack(values)
      yield [before, last] unless Primitive.absent?(before)
    end
  end

  def __each_window(length)
    window = []
    each do |*values|
      full = Primitive.array_slide(window, length, Primitive.pack(values))
      yield full if full
    end
  end

  def __generate
    Enumerator.new { |out| yield out; nil }
  end

  def __check_slicer(pattern, block)
    raise ArgumentError, "both pattern and block are given" if block && !pattern.empty?
    unless block || pattern.size == 1
      raise ArgumentError, "wrong number of arguments (given #{pattern.size}, expected 1)"
    end
  end

  def __check_category(category)
    return unless Symbol === category && category.start_with?("_") && category != :_alone && category != :_separator
    raise "symbols beginning with an underscore are reserved"
  end

  def __slice_between(block, splits)
    __generate do |out|
      slice = previous = nil
      each do |*values|
        item = Primitive.pack(values)
        if slice && (block.call(previous, item) ? splits : !splits)
          out << slice
          slice = nil
        end
        Primitive.array_push(slice ||= [], previous = item)
        nil
      end
      out << slice if slice
    end
  end
end
