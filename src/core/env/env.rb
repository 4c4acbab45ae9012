module EnvironmentMethods
  def to_a = Primitive.environment_pairs

  def to_hash = Primitive.environment_pairs.to_h

  def to_h(&) = to_hash.to_h(&)

  def keys = to_a.map(&:first)

  def values = to_a.map(&:last)

  def size = to_a.size
  alias length size

  def empty? = to_a.empty?

  def to_s = +"ENV"

  def inspect = to_hash.inspect

  def rehash = nil

  def invert = to_hash.invert

  def freeze = raise(TypeError, "ENV cannot be frozen")

  def dup = raise(TypeError, "Cannot dup ENV, use ENV.to_h to get a copy of ENV as a hash")

  def clone(freeze: nil)
    raise TypeError, "Cannot clone ENV, use ENV.to_h to get a copy of ENV as a hash" if [nil, true, false].include?(freeze)
    raise ArgumentError, "unexpected value for freeze: #{freeze.class}"
  end

  def fetch(name, default = (no_default = true))
    name = Primitive.to_str(name)
    warn "block supersedes default value argument", uplevel: 0 if block_given? && !no_default
    value = Primitive.environment_get(name)
    return value if value
    return yield name if block_given?
    raise KeyError.new("key not found: \"#{name}\"", receiver: self, key: name) if no_default
    default
  end

  def include?(name) = !Primitive.environment_get(name).nil?
  alias member? include?
  alias key? include?
  alias has_key? include?

  def value?(value)
    value = String.try_convert(value)
    value && values.include?(value)
  end
  alias has_value? value?

  def key(value) = to_a.rassoc(Primitive.to_str(value))&.first

  def assoc(name)
    name = Primitive.to_str(name)
    value = Primitive.environment_get(name)
    value && [name, value]
  end

  def rassoc(value)
    value = String.try_convert(value)
    value && to_a.rassoc(value)
  end

  def values_at(*names) = names.map { |name| Primitive.environment_get(name) }

  def slice(*names) = names.zip(values_at(*names)).select(&:last).to_h

  def except(*names) = to_hash.except(*names.map { |name| Primitive.to_str(name) })

  def delete(given)
    name = Primitive.to_str(given)
    value = Primitive.environment_get(name)
    Primitive.environment_set(name, nil)
    value.nil? && block_given? ? yield(given) : value
  end

  def shift
    pair = to_a.first
    delete(pair[0]) if pair
    pair
  end

  def clear
    keys.each { |name| delete(name) }
    self
  end

  def replace(other)
    return self if equal?(other)
    pairs = Primitive.to_hash(other).map { |name, value| [Primitive.to_str(name), Primitive.to_str(value)] }
    pairs.each { |name, value| Primitive.environment_set(name, value) }
    (keys - pairs.map(&:first)).each { |name| delete(name) }
    self
  end

  def update(*others)
    others.each do |other|
      Primitive.to_hash(other).each do |name, value|
        value = yield(name, self[name], value) if block_given? && include?(name)
        Primitive.environment_set(name, value)
      end
    end
    self
  end
  alias merge! update

  def each(&block)
    return Primitive.enumerator(self, :each) { size } unless block
    to_hash.each(&block)
    self
  end
  alias each_pair each

  def each_key(&block)
    return Primitive.enumerator(self, :each_key) { size } unless block
    keys.each(&block)
    self
  end

  def each_value(&block)
    return Primitive.enumerator(self, :each_value) { size } unless block
    values.each(&block)
    self
  end

  def select(&block) = block ? to_hash.select(&block) : Primitive.enumerator(self, :select) { size }
  alias filter select

  def reject(&block) = block ? to_hash.reject(&block) : Primitive.enumerator(self, :reject) { size }

  def reject!
    return Primitive.enumerator(self, :reject!) { size } unless block_given?
    self if to_a.count { |name, value| yield(name, value) && delete(name) } > 0
  end

  def select!
    return Primitive.enumerator(self, :select!) { size } unless block_given?
    reject! { |name, value| !yield(name, value) }
  end
  alias filter! select!

  def delete_if(&block) = block ? reject!(&block) || self : Primitive.enumerator(self, :delete_if) { size }

  def keep_if(&block) = block ? select!(&block) || self : Primitive.enumerator(self, :keep_if) { size }
end
