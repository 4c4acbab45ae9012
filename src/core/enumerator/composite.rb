class Enumerator
  class Chain
    def initialize(*enumerables)
      @_members = enumerables
      @_reached = 0
      self
    end

    def initialize_copy(other) = __copy_members(other)

    def each(*arguments, &block)
      return arguments.empty? ? self : Primitive.enumerator(self, :each, *arguments) unless block
      __members.each_with_index do |member, index|
        @_reached = index + 1 unless frozen?
        member.each(*arguments, &block)
      end
      self
    end

    def size
      __members.sum do |member|
        size = Primitive.check_send(member, :size)
        Integer === size ? size : (return size)
      end
    end

    def rewind
      __members.first(@_reached).reverse_each { |member| Primitive.check_send(member, :rewind) }
      @_reached = 0
      Primitive.enumerator_forget(self)
    end

    def inspect = Primitive.inspect_members(self, @_members)
  end

  class Product
    def initialize(*enumerables, **keywords)
      raise ArgumentError, "unknown keywords: #{keywords.keys.map(&:inspect).join(", ")}" unless keywords.empty?
      @_members = enumerables
      self
    end

    def initialize_copy(other) = __copy_members(other)

    def each(&block)
      __each_completion([], block) if block
      self
    end

    def size
      sizes = __members.map do |member|
        size = Primitive.check_send(member, :size)
        0 == size ? (return 0) : size
      end
      sizes.inject(1, :*) if sizes.all? { |size| Integer === size || Float::INFINITY == size }
    end

    def rewind
      __members.each { |member| Primitive.check_send(member, :rewind) }
      Primitive.enumerator_forget(self)
    end

    def inspect = Primitive.inspect_members(self, @_members)

    private

    def __each_completion(start, block)
      return block.call(start) if start.size == __members.size
      @_members[start.size].each_entry { |item| __each_completion([*start, item], block) }
    end
  end

  private

  def __members = @_members || raise(ArgumentError, "uninitialized #{Chain === self ? "chain" : "product"}")

  def __copy_members(other)
    return self if equal?(other)
    Primitive.check_frozen(self)
    raise TypeError, "initialize_copy should take same class object" unless other.class == self.class
    @_members = other.__send__(:__members)
    self
  end
end
