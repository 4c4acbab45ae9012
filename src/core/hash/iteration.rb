class Hash
  # The loop of `__each_position` is written out, so that it is compiled with the program's own block.
  def each
    return __enumerator(:each) unless block_given?
    at = Primitive.hash_enter(self)
    begin
      yield [Primitive.hash_key(self, at), Primitive.hash_value(self, at)] while (at = Primitive.hash_next(self, at)) >= 0
    ensure
      Primitive.hash_leave(self)
    end
    self
  end
  alias each_pair each

  def each_key
    return __enumerator(:each_key) unless block_given?
    __each_position(self) { |at| yield Primitive.hash_key(self, at) }
  end

  def each_value
    return __enumerator(:each_value) unless block_given?
    __each_position(self) { |at| yield Primitive.hash_value(self, at) }
  end

  def any?(pattern = (no_pattern = true))
    return Primitive.hash_size(self) > 0 if no_pattern && !block_given?
    __warn_unused_block if block_given? && !no_pattern
    __each_entry { |key, value| return true if no_pattern ? yield([key, value]) : pattern === [key, value] }
    false
  end

  def select
    return __enumerator(:select) unless block_given?
    __filtered { |key, value| yield key, value }
  end
  alias filter select

  def reject
    return __enumerator(:reject) unless block_given?
    __filtered { |key, value| yield(key, value) ? false : true }
  end

  def compact
    result = Primitive.hash_duplicate(self)
    result.compact!
    result
  end

  def select!
    return __enumerator(:select!) unless block_given?
    self if __keep { |key, value| yield key, value }
  end
  alias filter! select!

  def keep_if
    return __enumerator(:keep_if) unless block_given?
    __keep { |key, value| yield key, value }
    self
  end

  def reject!
    return __enumerator(:reject!) unless block_given?
    self if __keep { |key, value| yield(key, value) ? false : true }
  end

  def delete_if
    return __enumerator(:delete_if) unless block_given?
    __keep { |key, value| yield(key, value) ? false : true }
    self
  end

  def compact!
    self if __keep { |_, value| Primitive.nil?(value) ? false : true }
  end

  def to_h
    return Primitive.hash_plain(self) unless block_given?
    result = Primitive.hash_with_room(Primitive.hash_size(self))
    __each_entry { |key, value| Primitive.hash_store_pair(result, yield(key, value), nil) }
    result
  end

  def transform_values
    return __enumerator(:transform_values) unless block_given?
    result = Primitive.hash_copy(self)
    at = -1
    while (at = Primitive.hash_next(result, at)) >= 0
      Primitive.hash_put_at(result, at, yield(Primitive.hash_value(result, at)))
    end
    result
  end

  def transform_values!
    return __enumerator(:transform_values!) unless block_given?
    Primitive.check_frozen(self)
    __each_position(self) { |at| Primitive.hash_set_value(self, at, yield(Primitive.hash_value(self, at))) }
  end

  def transform_keys(mapping = (no_mapping = true))
    return __enumerator(:transform_keys) if no_mapping && !block_given?
    mapping = no_mapping ? nil : Primitive.to_hash(mapping)
    result = Primitive.hash_with_room(Primitive.hash_size(self))
    __each_entry do |key, value|
      Primitive.hash_store(result, __new_key(mapping, key) { block_given? ? yield(key) : key }, value)
    end
    result
  end

  def transform_keys!(mapping = (no_mapping = true))
    return __enumerator(:transform_keys!) if no_mapping && !block_given?
    mapping = no_mapping ? nil : Primitive.to_hash(mapping)
    Primitive.check_frozen(self)
    original = Primitive.hash_copy(self)
    added = Primitive.hash_copy(self).clear
    original.each do |key, value|
      new_key = __new_key(mapping, key) { block_given? ? yield(key) : key }
      Primitive.hash_delete(self, key) unless added.key?(key)
      Primitive.hash_store(self, new_key, value)
      added[new_key] = true
    end
    self
  end

  private

  def __size = Primitive.hash_size(self)

  def __each_entry
    __each_position(self) { |at| yield Primitive.hash_key(self, at), Primitive.hash_value(self, at) }
  end

  def __filtered
    result = Primitive.hash_copy(self)
    at = -1
    while (at = Primitive.hash_next(result, at)) >= 0
      Primitive.hash_refuse_at(result, at) unless yield Primitive.hash_key(result, at), Primitive.hash_value(result, at)
    end
    Primitive.hash_sweep(result)
  end

  # Deletes the entries that the block refuses, and says whether there were any.
  def __keep
    Primitive.check_frozen(self)
    size = Primitive.hash_size(self)
    __each_position(self) do |at|
      Primitive.hash_delete_at(self, at) unless yield Primitive.hash_key(self, at), Primitive.hash_value(self, at)
    end
    size != Primitive.hash_size(self)
  end

  def __new_key(mapping, key)
    mapping&.key?(key) ? Primitive.hash_get(mapping, key, nil) : yield
  end
end
