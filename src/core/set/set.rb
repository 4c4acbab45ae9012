class Set
  def self.[](*items) = allocate.merge(items)

  class << self
    private

    # A subclass gets methods that call one another, so that it can override a few, unless it is under CoreSet.
    def inherited(subclass)
      return unless equal?(Set)
      require "set/subclass_compatible"
      subclass.include(SubclassCompatible)
      subclass.extend(SubclassCompatible::ClassMethods)
    end
  end

  def initialize(source = nil)
    Primitive.check_frozen(self)
    return self if Primitive.nil?(source)
    block_given? ? __each_of(source) { |item| Primitive.set_add(self, yield(item)) } : __add_all(source)
    self
  end

  def initialize_copy(other)
    raise TypeError, "wrong argument type #{Primitive.type_name(other)} (expected Set)" unless Primitive.set?(other)
    __changeable("cannot replace set during iteration").replace(Primitive.set_table(other)) unless equal?(other)
    self
  end

  def each
    return __enumerator(:each) unless block_given?
    table = __table
    __each_position(table) { |at| yield Primitive.hash_key(table, at) }
    self
  end

  def to_set(klass = Set, *arguments, &block)
    klass == Set && instance_of?(Set) && !block && arguments.empty? ? self : klass.new(self, *arguments, &block)
  end

  def join(separator = nil) = to_a.join(separator)

  def clear
    __changeable.clear
    self
  end

  def replace(source)
    table = __changeable("cannot replace set during iteration")
    if Primitive.set?(source)
      table.replace(Primitive.set_table(source))
    else
      __check_enumerable(source)
      table.clear
      merge(source)
    end
    self
  end

  def merge(*sources, **nil)
    __changeable("cannot add to set during iteration")
    sources.each { |source| __add_all(source) }
    self
  end

  def subtract(source)
    table = __changeable
    __each_of(source) { |item| table.delete(item) }
    self
  end

  def compare_by_identity
    __changeable("compare_by_identity during iteration").compare_by_identity unless compare_by_identity?
    self
  end

  def compare_by_identity? = __table.compare_by_identity?

  def reset
    __changeable("reset during iteration").rehash
    self
  end

  def select!
    return __enumerator(:select!) unless block_given?
    self if __changeable.select! { |item, _| yield item }
  end
  alias filter! select!

  def reject!
    return __enumerator(:reject!) unless block_given?
    self if __changeable.reject! { |item, _| yield item }
  end

  def keep_if
    return __enumerator(:keep_if) unless block_given?
    __changeable.keep_if { |item, _| yield item }
    self
  end

  def delete_if
    return __enumerator(:delete_if) unless block_given?
    __changeable.delete_if { |item, _| yield item }
    self
  end

  def collect!
    return __enumerator(:collect!) unless block_given?
    Primitive.check_frozen(self)
    mapped = self.class.allocate
    __table.each_key { |item| Primitive.set_add(mapped, yield(item)) }
    replace(mapped)
  end
  alias map! collect!

  def |(other) = (Primitive.set?(other) && Primitive.set_union(self, other)) || dup.merge(other)
  alias + |
  alias union |

  def -(other) = (Primitive.set?(other) && Primitive.set_difference(self, other)) || dup.subtract(other)
  alias difference -

  def &(other) = (Primitive.set?(other) && Primitive.set_intersection(self, other)) || __intersection(other)
  alias intersection &

  def ^(other)
    result = dup
    __each_of(Primitive.set?(other) ? other : self.class.allocate.merge(other)) do |item|
      result.delete?(item) || Primitive.set_add(result, item)
    end
    result
  end

  def subset?(other) = __table <= __table_of(other)
  alias <= subset?

  def proper_subset?(other) = __table < __table_of(other)
  alias < proper_subset?

  def superset?(other) = __table >= __table_of(other)
  alias >= superset?

  def proper_superset?(other) = __table > __table_of(other)
  alias > proper_superset?

  def <=>(other)
    return unless Primitive.set?(other)
    order = size <=> other.size
    order if order < 0 ? subset?(other) : superset?(other)
  end

  def intersect?(other)
    raise ArgumentError, "value must be enumerable" unless Enumerable === other
    fewer, more = Primitive.set?(other) && size < other.size ? [self, other] : [other, self]
    fewer.any? { |item| more.include?(item) }
  end

  def disjoint?(other) = !intersect?(other)

  def flatten = __flatten_into(self.class.allocate, [])

  def flatten!
    replace(flatten) if any?(Set)
  end

  def classify
    return __enumerator(:classify) unless block_given?
    classes = {}
    __table.each_key { |item| Primitive.set_add(classes[yield(item)] ||= self.class.allocate, item) }
    classes
  end

  def divide(&block)
    return __enumerator(:divide) unless block
    Set.new(block.arity == 2 ? __components(block) : classify(&block).values)
  end

  private

  def __table = Primitive.set_table(self)

  def __size = __table.size

  # The table, for a change. One with a `complaint` cannot be made during an iteration.
  def __changeable(complaint = nil)
    Primitive.check_frozen(self)
    raise complaint if complaint && Primitive.hash_iterating?(__table)
    __table
  end

  def __table_of(other)
    raise ArgumentError, "value must be a set" unless Primitive.set?(other)
    Primitive.set_table(other)
  end

  def __check_enumerable(source)
    return :each_entry if Primitive.responds_to?(source, :each_entry)
    Primitive.responds_to?(source, :each) ? :each : raise(ArgumentError, "value must be enumerable")
  end

  def __add_all(source)
    Primitive.set_begin_merge(self, source) || __each_of(source) { |item| Primitive.set_add(self, item) }
  end

  def __each_of(source, &block)
    return source.each(&block) if Array === source
    return Primitive.set_table(source).each_key(&block) if Primitive.set?(source)
    source.__send__(__check_enumerable(source), &block)
  end

  def __intersection(other)
    common = self.class.allocate
    fewer, more = Primitive.set?(other) && size <= other.size ? [self, other] : [other, self]
    table = Primitive.set_table(more)
    __each_of(fewer) { |item| Primitive.set_add(common, item) if table.key?(item) }
    common
  end

  def __flatten_into(flat, path)
    raise ArgumentError, "tried to flatten recursive Set" if path.any? { |outer| outer.equal?(self) }
    each { |item| Set === item ? item.__send__(:__flatten_into, flat, [*path, self]) : Primitive.set_add(flat, item) }
    flat
  end

  # The groups that are joined by pairs for which the relation holds both ways.
  def __components(related)
    items = to_a
    leaders = Array.new(items.size) { |index| index }
    items.each_index.to_a.combination(2) do |one, other|
      next unless related.call(items[one], items[other]) && related.call(items[other], items[one])
      kept, dropped = leaders.values_at(one, other)
      leaders.map! { |leader| leader == dropped ? kept : leader } if kept != dropped
    end
    items.group_by.with_index { |_, index| leaders[index] }.values.map { |group| self.class.allocate.merge(group) }
  end
end
