class Enumerator
  def self.produce(*initial, size: Float::INFINITY, &successor)
    raise ArgumentError, "no block given" unless successor
    raise ArgumentError, "wrong number of arguments (given #{initial.size}, expected 0..1)" if initial.size > 1
    producer = Producer.allocate.__send__(:__start, initial, successor)
    Primitive.enumerator_initialize(allocate, producer, :each, size)
  end

  def self.product(*enumerables, **keywords, &block)
    product = Product.new(*enumerables, **keywords)
    return product unless block
    product.each(&block)
    nil
  end

  def initialize(size = nil, &block)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    size = Primitive.to_integer(size) unless size.nil? || size.respond_to?(:call) || Float::INFINITY == size
    Primitive.enumerator_initialize(self, Generator.new(&block), :each, size)
  end

  def each(*arguments, **keywords, &block)
    return Primitive.enumerator_run(self, &block) if Primitive.array_size(arguments) + Primitive.hash_size(keywords) == 0
    Primitive.enumerator_run_with(self, arguments, keywords, &block)
  end

  def with_index(offset = (no_offset = true; nil))
    return no_offset ? __enumerator(:with_index) : __enumerator(:with_index, offset) unless block_given?
    index = Primitive.nil?(offset) ? -1 : Primitive.to_integer(offset) - 1
    each { |*values| yield Primitive.pack(values), index += 1 }
  end

  def each_with_index
    return __enumerator(:each_with_index) unless block_given?
    index = -1
    each { |*values| yield Primitive.pack(values), index += 1 }
  end

  def with_object(memo)
    return __enumerator(:with_object, memo) unless block_given?
    each { |*values| yield Primitive.pack(values), memo }
    memo
  end
  alias each_with_object with_object

  def +(other) = chain(other)

  class Yielder
    def <<(value)
      Primitive.yielder_block(self).call(value)
      self
    end

    def to_proc = method(:yield).to_proc
  end

  class Generator
    include Enumerable

    def initialize(&block)
      raise LocalJumpError, "no block given" unless block
      @_block = block
      self
    end

    def each(*arguments, **keywords, &block)
      raise ArgumentError, "uninitialized generator" unless @_block
      @_block.call(Yielder.new(&block), *arguments, **keywords)
    end
  end

  class Producer
    def each
      value = @_initial.empty? ? @_successor.call : @_initial[0]
      while true
        yield value
        value = @_successor.call(value)
      end
    rescue StopIteration
      value
    end

    private

    def __start(initial, successor)
      @_initial = initial
      @_successor = successor
      self
    end
  end
end
