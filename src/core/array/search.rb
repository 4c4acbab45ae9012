class Array
  def index(item = (no_item = true))
    return __index_of(item, block_given?) unless no_item
    return Primitive.enumerator(self, :index) unless block_given?
    __index { |element| yield element }
  end
  alias find_index index

  def rindex(item = (no_item = true))
    if no_item
      return Primitive.enumerator(self, :rindex) unless block_given?
      return __rindex { |element| yield element }
    end
    __warn_unused_block if block_given?
    Primitive.array_rindex(self, item)
  end

  def find(if_none = nil)
    return Primitive.enumerator(self, :find, *[if_none].compact) unless block_given?
    index = 0
    while index < Primitive.array_size(self)
      element = Primitive.array_at(self, index)
      return element if yield element
      index += 1
    end
    if_none&.call
  end
  alias detect find

  def rfind(if_none = nil)
    return Primitive.enumerator(self, :rfind, *[if_none].compact) unless block_given?
    __rindex { |element| return element if yield element }
    if_none&.call
  end

  def count(item = (no_item = true))
    return __count_of(item, block_given?) unless no_item
    return Primitive.queue_size(self) unless block_given?
    count = index = 0
    while index < Primitive.array_size(self)
      count += 1 if yield Primitive.array_at(self, index)
      index += 1
    end
    count
  end

  def any?(pattern = (no_pattern = true))
    return __matches?(pattern, true, block_given?) unless no_pattern
    return Primitive.array_any?(self) unless block_given?
    index = 0
    while index < Primitive.array_size(self)
      return true if yield Primitive.array_at(self, index)
      index += 1
    end
    false
  end

  def all?(pattern = (no_pattern = true))
    return !__matches?(pattern, false, block_given?) unless no_pattern
    index = 0
    while index < Primitive.array_size(self)
      element = Primitive.array_at(self, index)
      return false unless block_given? ? yield(element) : element
      index += 1
    end
    true
  end

  def none?(pattern = (no_pattern = true))
    return !__matches?(pattern, true, block_given?) unless no_pattern
    __index { |element| block_given? ? yield(element) : element } ? false : true
  end

  def one?(pattern = (no_pattern = true))
    __warn_unused_block if block_given? && !no_pattern
    count = 0
    __index do |element|
      matches = no_pattern ? (block_given? ? yield(element) : element) : pattern === element
      matches && (count += 1) > 1
    end
    count == 1
  end

  def bsearch
    return Primitive.enumerator(self, :bsearch) unless block_given?
    index = __bisect(0, Primitive.array_size(self)) { |middle| yield Primitive.array_at(self, middle) }
    index && Primitive.array_at(self, index)
  end

  def bsearch_index
    return Primitive.enumerator(self, :bsearch_index) unless block_given?
    __bisect(0, Primitive.array_size(self)) { |middle| yield Primitive.array_at(self, middle) }
  end

  private

  def __index
    index = 0
    while index < Primitive.array_size(self)
      return index if yield Primitive.array_at(self, index)
      index += 1
    end
  end

  def __rindex
    index = Primitive.array_size(self)
    while (index -= 1) >= 0
      return index if yield Primitive.array_at(self, index)
      index = Primitive.array_size(self) if index > Primitive.array_size(self)
    end
  end

  def __index_of(item, has_block)
    __warn_unused_block if has_block
    Primitive.array_index(self, item)
  end

  def __count_of(item, has_block)
    __warn_unused_block if has_block
    Primitive.array_count(self, item)
  end

  # Whether the pattern gives that verdict on some element.
  def __matches?(pattern, verdict, has_block)
    __warn_unused_block if has_block
    __index { |element| pattern === element ? verdict : !verdict } ? true : false
  end
end
