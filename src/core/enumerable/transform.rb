# `each` may yield several values at once. Some blocks are given them as they came, and the rest get them packed.
module Enumerable
  def to_a(*arguments, **keywords)
    result = []
    each(*arguments, **keywords) { |*values| Primitive.array_push(result, Primitive.pack(values)); nil }
    result
  end
  alias entries to_a

  def to_h(*arguments)
    result = {}
    each(*arguments) do |*values|
      Primitive.hash_store_pair(result, block_given? ? yield(*values) : Primitive.pack(values), nil)
      nil
    end
    result
  end

  def to_set(klass = (plain = true; Set), *arguments, &block)
    Primitive.warning("passing arguments to Enumerable#to_set is deprecated") unless plain
    klass.new(self, *arguments, &block)
  end

  def map
    return __enumerator(:map) unless block_given?
    result = []
    each { |*values| Primitive.array_push(result, yield(*values)); nil }
    result
  end
  alias collect map

  def flat_map
    return __enumerator(:flat_map) unless block_given?
    result = []
    each { |*values| Primitive.array_push_flat(result, yield(*values)); nil }
    result
  end
  alias collect_concat flat_map

  def select
    return __enumerator(:select) unless block_given?
    result = []
    each do |*values|
      item = Primitive.pack(values)
      Primitive.array_push(result, item) if yield item
      nil
    end
    result
  end
  alias filter select
  alias find_all select

  def reject
    return __enumerator(:reject) unless block_given?
    result = []
    each do |*values|
      item = Primitive.pack(values)
      Primitive.array_push(result, item) unless yield item
      nil
    end
    result
  end

  def filter_map
    return __enumerator(:filter_map) unless block_given?
    result = []
    each do |*values|
      mapped = yield(*values)
      Primitive.array_push(result, mapped) if mapped
      nil
    end
    result
  end

  def compact = __items.compact

  def grep(pattern, &block) = __grep(pattern, true, block)

  def grep_v(pattern, &block) = __grep(pattern, false, block)

  def partition
    return __enumerator(:partition) unless block_given?
    chosen = []
    others = []
    each do |*values|
      item = Primitive.pack(values)
      Primitive.array_push(yield(item) ? chosen : others, item)
      nil
    end
    [chosen, others]
  end

  def group_by
    return __enumerator(:group_by) unless block_given?
    groups = {}
    each do |*values|
      item = Primitive.pack(values)
      Primitive.group_add(groups, yield(item), item)
    end
    groups
  end

  def tally(counts = (plain = Primitive.plain_tally(self); plain || {}))
    return plain if plain
    counts = Primitive.check_frozen(Primitive.to_hash(counts))
    each { |*values| Primitive.tally_add(counts, Primitive.pack(values)) }
    counts
  end

  def uniq
    seen = {}
    result = []
    each do |*values|
      item = Primitive.pack(values)
      Primitive.array_push(result, item) if Primitive.first_sight?(seen, block_given? ? yield(*values) : item)
      nil
    end
    result
  end

  def first(count = (no_count = true))
    return __take(count) unless no_count
    each { |*values| return Primitive.pack(values) }
    nil
  end

  def take(count) = __take(count)

  def take_while
    return Primitive.enumerator(self, :take_while) unless block_given?
    result = []
    each do |*values|
      break unless yield(*values)
      Primitive.array_push(result, Primitive.pack(values))
      nil
    end
    result
  end

  def drop(count)
    count = Primitive.to_long(count)
    raise ArgumentError, "attempt to drop negative size" if count < 0
    __items.drop(count)
  end

  def drop_while
    return Primitive.enumerator(self, :drop_while) unless block_given?
    result = []
    dropping = true
    each do |*values|
      item = Primitive.pack(values)
      dropping &&= yield item
      Primitive.array_push(result, item) unless dropping
      nil
    end
    result
  end

  def zip(*others)
    partners = __zip_partners(others)
    rows = [] unless block_given?
    each do |*values|
      row = partners.call(Primitive.pack(values))
      rows ? Primitive.array_push(rows, row) : yield(row)
      nil
    end
    rows
  end

  private

  def __items(*arguments)
    items = []
    each(*arguments) { |*values| Primitive.array_push(items, Primitive.pack(values)); nil }
    items
  end

  def __take(count)
    count = Primitive.to_long(count)
    raise ArgumentError, "attempt to take negative size" if count < 0
    result = []
    return result if count == 0
    each do |*values|
      Primitive.array_push(result, Primitive.pack(values))
      break if (count -= 1) == 0
    end
    result
  end

  def __grep(pattern, wanted, block)
    result = []
    each do |*values|
      item = Primitive.pack(values)
      next unless Primitive.grep_match(pattern, item, block) ? wanted : !wanted
      Primitive.array_push(result, block ? block.yield(item) : item)
      nil
    end
    result
  end

  # A lambda that makes each row of a `zip` in turn, given its first item.
  def __zip_partners(others)
    index = -1
    arrays = others.map { |other| Primitive.try_array(other) }
    return ->(item) { Primitive.array_row(item, arrays, index += 1) } if arrays.all?
    enumerators = others.each { |other| __check_iterable(other) }.map { |other| other.to_enum(:each) }
    ->(item) { [item, *Array.new(enumerators.size) { |position| __next_or_nil(enumerators, position) }] }
  end

  def __next_or_nil(enumerators, position)
    enumerators[position]&.next
  rescue StopIteration
    enumerators[position] = nil
  end
end
