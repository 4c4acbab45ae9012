module Enumerable
  def find(if_none = (no_argument = true; nil))
    return Primitive.enumerator(self, :find, *(no_argument ? [] : [if_none])) unless block_given?
    each do |*values|
      item = Primitive.pack(values)
      return item if yield item
    end
    if_none&.call
  end
  alias detect find

  def find_index(item = (no_item = true))
    return Primitive.enumerator(self, :find_index) if no_item && !block_given?
    __warn_unused_block if block_given? && !no_item
    index = 0
    each do |*values|
      return index if no_item ? yield(*values) : Primitive.same?(Primitive.pack(values), item)
      index += 1
      nil
    end
    nil
  end

  def include?(item)
    each { |*values| return true if Primitive.same?(Primitive.pack(values), item) }
    false
  end
  alias member? include?

  def count(item = (no_item = true))
    __warn_unused_block if block_given? && !no_item
    count = 0
    each do |*values|
      count += 1 if no_item ? !block_given? || yield(*values) : Primitive.same?(Primitive.pack(values), item)
      nil
    end
    count
  end

  def any?(pattern = (no_pattern = true))
    __warn_unused_block if block_given? && !no_pattern
    each do |*values|
      return true if no_pattern && block_given? ? yield(*values) : __passes?(Primitive.pack(values), pattern, no_pattern)
    end
    false
  end

  def all?(pattern = (no_pattern = true))
    __warn_unused_block if block_given? && !no_pattern
    each do |*values|
      return false unless no_pattern && block_given? ? yield(*values) : __passes?(Primitive.pack(values), pattern, no_pattern)
    end
    true
  end

  def none?(pattern = (no_pattern = true))
    __warn_unused_block if block_given? && !no_pattern
    each do |*values|
      return false if no_pattern && block_given? ? yield(*values) : __passes?(Primitive.pack(values), pattern, no_pattern)
    end
    true
  end

  def one?(pattern = (no_pattern = true))
    __warn_unused_block if block_given? && !no_pattern
    found = false
    each do |*values|
      next unless no_pattern && block_given? ? yield(*values) : __passes?(Primitive.pack(values), pattern, no_pattern)
      return false if found
      found = true
      nil
    end
    found
  end

  private

  def __passes?(item, pattern, no_pattern) = no_pattern ? item : pattern === item
end
