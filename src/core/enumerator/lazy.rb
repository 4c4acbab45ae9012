module Enumerable
  def lazy = Enumerator::Lazy.allocate.__send__(:__wrap, self, :each, proc { __size }, [self, nil])
end

class Enumerator
  # Each step is an enumerator over a block, which runs the step before it and passes on what it makes of each item.
  # The block starts afresh for every run, so it holds that run's counters.
  class Lazy
    def initialize(source, size = nil, &block)
      raise ArgumentError, "tried to call lazy new without a block" unless block
      generator = Generator.new { |out, *arguments| source.each(*arguments) { |*values| block.call(out, *values) } }
      __wrap(generator, :each, size, [source, :each])
    end

    def lazy = self

    def force(*arguments) = __items(*arguments)

    def eager = Primitive.enumerator_initialize(Enumerator.allocate, self, :each, proc { size })

    def to_enum(name = :each, *arguments, **keywords, &size)
      if Lazy.method_defined?(name, false) && Enumerable.method_defined?(name)
        eager_method = Enumerable.instance_method(name)
      end
      eager_method = Enumerator.instance_method(name) if name == :with_index
      return super unless eager_method
      __step(name, size && proc { size.call(*arguments) }, *arguments, several: true) do |_, sink|
        eager_method.bind_call(self, *arguments, **keywords, &sink)
      end
    end
    alias enum_for to_enum

    def map(&block)
      __need(block, :map)
      __step(:map, proc { size }) do |arguments, sink|
        next __each_item(arguments) { |item| sink.call(block.yield(item)) } if @_run
        each(*arguments) { |*values| sink.call(block.yield(*values)) }
      end
    end
    alias collect map

    def flat_map(&block)
      __need(block, :flat_map)
      __step(:flat_map, nil, several: true) do |arguments, sink|
        each(*arguments) do |*values|
          mapped = block.yield(*values)
          lazy = !(Array === mapped) && mapped.respond_to?(:force) && mapped.respond_to?(:each)
          nested = lazy ? mapped : Primitive.try_array(mapped)
          nested ? nested.each { |*inner| sink.call(*inner) } : sink.call(mapped)
        end
      end
    end
    alias collect_concat flat_map

    def select(&block)
      __need(block, :select)
      __step(:select, nil) { |arguments, sink| __each_item(arguments) { |item| sink.call(item) if block.yield(item) } }
    end
    alias filter select
    alias find_all select

    def reject(&block)
      __need(block, :reject)
      __step(:reject, nil) { |arguments, sink| __each_item(arguments) { |item| sink.call(item) unless block.yield(item) } }
    end

    def filter_map(&block)
      __need(block, :filter_map)
      __step(:filter_map, nil) do |arguments, sink|
        each(*arguments) do |*values|
          mapped = block.yield(*values)
          sink.call(mapped) if mapped
        end
      end
    end

    def compact
      __step(:compact, nil) { |arguments, sink| __each_item(arguments) { |item| sink.call(item) unless Primitive.nil?(item) } }
    end

    def grep(pattern, &block) = __grep_step(:grep, pattern, true, block)

    def grep_v(pattern, &block) = __grep_step(:grep_v, pattern, false, block)

    def zip(*others)
      return super if block_given?
      others = others.map { |other| Primitive.try_array(other) || __check_iterable(other) || other }
      __step(:zip, proc { size }, *others) do |arguments, sink|
        partners = __zip_partners(others)
        __each_item(arguments) { |item| sink.call(partners.call(item)) }
      end
    end

    def take(given)
      count = Primitive.to_long(given)
      raise ArgumentError, "attempt to take negative size" if count < 0
      __step(:take, proc { (total = size) && [total, count].min }, given) do |arguments, sink|
        remaining = count
        next if remaining == 0
        __each_item(arguments) do |item|
          sink.call(item)
          break if (remaining -= 1) == 0
        end
      end
    end

    def take_while(&block)
      __need(block, :take_while)
      __step(:take_while, nil) do |arguments, sink|
        each(*arguments) { |*values| block.yield(*values) ? sink.call(Primitive.pack(values)) : break }
      end
    end

    def drop(given)
      count = Primitive.to_long(given)
      raise ArgumentError, "attempt to drop negative size" if count < 0
      __step(:drop, proc { (total = size) && [total - count, 0].max }, given) do |arguments, sink|
        remaining = count
        __each_item(arguments) { |item| remaining > 0 ? remaining -= 1 : sink.call(item) }
      end
    end

    def drop_while(&block)
      __need(block, :drop_while)
      __step(:drop_while, nil) do |arguments, sink|
        dropping = true
        each(*arguments) { |*values| sink.call(Primitive.pack(values)) unless dropping &&= block.yield(*values) }
      end
    end

    def uniq(&block)
      __step(:uniq, nil) do |arguments, sink|
        seen = {}
        __each_item(arguments) do |item|
          sink.call(item) if Primitive.first_sight?(seen, block ? block.yield(item) : item)
        end
      end
    end

    def with_index(offset = 0, &block)
      __step(:with_index, proc { size }, offset) do |arguments, sink|
        index = Primitive.to_integer(offset.nil? ? 0 : offset) - 1
        __each_item(arguments) do |item|
          index += 1
          block&.yield(item, index)
          sink.call(block ? item : [item, index])
        end
      end
    end

    def each_with_index(*, &block) = with_index(0, &block)

    def chain(*) = super.lazy

    def chunk(*) = super.lazy

    def chunk_while(*) = super.lazy

    def slice_before(*) = super.lazy

    def slice_after(*) = super.lazy

    def slice_when(*) = super.lazy

    private

    # `run` is there if the step passes on one value at a time, which the next may then take from it directly.
    def __wrap(receiver, name, size, shown, run = nil)
      Primitive.enumerator_initialize(self, receiver, name, size)
      @_shown = shown
      @_run = run
      self
    end

    def __need(block, name) = block || raise(ArgumentError, "tried to call lazy #{name} without a block")

    def __step(name, size, *shown, several: false, &run)
      runner = ->(*arguments, &sink) { run.call(arguments, sink); nil }
      Lazy.allocate.__send__(:__wrap, runner, :call, size, [self, name, *shown], several ? nil : run)
    end

    def __grep_step(name, pattern, wanted, block)
      __step(name, nil, pattern) do |arguments, sink|
        receiver = block || Primitive.match_receiver(pattern)
        __each_item(arguments) do |item|
          sink.call(block ? block.yield(item) : item) if Primitive.grep_match(pattern, item, receiver) ? wanted : !wanted
        end
      end
    end

    def __each_item(arguments, &block)
      @_run ? @_run.call(arguments, block) : each(*arguments) { |*values| block.call(Primitive.pack(values)) }
    end
  end
end
