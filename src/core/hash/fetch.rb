class Hash
  def fetch(key, fallback = Primitive)
    Primitive.warning("block supersedes default value argument") if block_given? && !Primitive.absent?(fallback)
    value = Primitive.hash_get(self, key, Primitive)
    return value unless Primitive.absent?(value)
    return yield key if block_given?
    Primitive.absent?(fallback) ? Primitive.key_not_found(self, key) : fallback
  end

  def fetch_values(*keys)
    keys.map do |key|
      value = Primitive.hash_get(self, key, Primitive)
      next value unless Primitive.absent?(value)
      block_given? ? yield(key) : Primitive.key_not_found(self, key)
    end
  end
end
