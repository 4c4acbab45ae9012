require_relative "examples"

module Shapes
  SIDES = 4
  HIDDEN = OLD = 1
  private_constant :HIDDEN

  class Square
    include Comparable
    attr_writer :side
    @@made = 0

    def self.build = new
    def area(scale = 1, *, unit:, **) = scale
    protected def rival = 1
    private def secret = 2
  end

  class Cube < Square
    def area(...) = super
  end
end

module Shouting
  refine(String) { def shout = upcase }
end
using Shouting

def implicit_names = proc { [_1, _2, binding.implicit_parameters, binding.implicit_parameter_get(:_2), binding.implicit_parameter_defined?(:it)] }

show_examples(binding)
__END__
s = Shapes::Square; [s.included_modules.first, s.public_instance_methods(false).sort, s.singleton_class.singleton_class?, Shapes.const_source_location(:SIDES)[1]]
%i[area rival secret none].map { [s.public_method_defined?(it), s.protected_method_defined?(it), s.private_method_defined?(it)] }
[s.class_variable_set(:@@other, 1), Shapes::Cube.class_variable_defined?(:@@other), s.remove_class_variable(:@@other), Shapes::Cube.class_variables]
Shapes::Cube.class_variable_set(:@@late, 1); s.class_variable_set(:@@late, 2); Shapes::Cube.class_variable_get(:@@late)
["Shapes::SIDES", "::Shapes::Cube", "Shapes::HIDDEN", "Shapes::SIDES::X", "Shapes::", "Shapes::String", "Shapes::nope"].map { Object.const_get(it) rescue $! }
Shapes.public_constant(:HIDDEN); Shapes.deprecate_constant(:OLD); [Shapes::HIDDEN, Shapes.constants.sort]
s.private_class_method(:build); (s.build rescue [$!.message, $!.private_call?, $!.args]).tap { s.public_class_method(:build) }
[s.class_exec(2) { |n| [self, n] }, Shapes.module_exec { name }, Shapes.module_eval("SIDES"), s.public_instance_method(:area).arity]
s.public_instance_method(:secret)
u = Shapes::Cube.instance_method(:area); [u.class, u.owner, u.parameters, u.super_method.parameters, u.bind_call(Shapes::Cube.new, 3, unit: 1), u == u.dup]
u.bind(s.new)
[u.inspect.sub(/ \S+:\d+>/, ""), 1.method(:+).unbind.name, 1.method(:+).box, [].method(:map).owner, method(:puts).receiver]
[Shouting.refinements.map(&:class), Shouting.refinements.map(&:target), Module.used_refinements, "a".shout]
[implicit_names.call(1, 2), binding.class, binding.receiver, binding.local_variable_defined?(:u), binding.dup.local_variable_set(:fresh, 1)]
o = Object.new; o.instance_variable_set(:@b, 1); o.instance_variable_set("@a", 2); o.instance_variables << :c; [o.instance_variables, o]
[-> { o.instance_variable_set(:b, 1) }, -> { o.dup.freeze.instance_variable_set(:@b, 2) }, -> { 1.instance_variable_set(:@b, 2) }].map { it.call rescue $!.class }
begin; { a: 1 } => { b: }; rescue NoMatchingPatternKeyError => e; [e.key, e.matchee, e.message]; end
[NoMemoryError, SecurityError, FloatDomainError, Math::DomainError, ClosedQueueError, UncaughtThrowError, Ractor::UnsafeError].map(&:superclass)
[SignalException.new("INT").signm, SignalException.new(15).signo, Interrupt.new.message, SystemExit.new(false).status, Warning.categories]
l = caller_locations(0, 1)[0]; [l.class, l.absolute_path, l.base_label, Thread::Backtrace.limit, [].tap { |all| Thread.each_caller_location(0, 1) { all << it.lineno } }]
[/(?<a>é)(b)?/.match("xé")].flat_map { [it.class, it.bytebegin(:a), it.byteend(0), it.byteoffset(1), it.deconstruct_keys([:a])] }
Thread.new { Thread.current.then { [it.priority = 9, it.priority, it.thread_variable?(:a), it.native_thread_id.class, it.group.enclosed?] } }.value
[Thread.new { sleep }.terminate.join.status, Thread.ignore_deadlock, ThreadGroup.new.enclose.enclosed?]
[ObjectSpace.define_finalizer(o, proc {}).first, ObjectSpace.undefine_finalizer(o).equal?(o), ObjectSpace.garbage_collect]
h = { a: 1, b: nil }; [h.fetch_values(:a, :c) { it }, h.has_key?(:b), h.value?(nil), h.assoc(:a), h.rassoc(nil), h.key(2), h.dup.transform_keys!(a: :b), h.dup.keep_if { _2 }]
[Hash.try_convert(1), Hash.ruby2_keywords_hash?(Hash.ruby2_keywords_hash(h)), h.dup.filter! { 1 }, h.invert, h.slice(:b, :a, :b), h.except(:a, [1])]
[{ a: [{ b: Struct.new(:c).new(5) }] }.dig(:a, -1, :b, :c), Hash.new { |_, key| [key] }.dig(:k, 0), [Hash.new(7)].dig(0, :none), ([[1]].dig(0, 0, 0) rescue $!)]
a = Set[1, 2, 3]; [a.intersection([2, 9]), a.intersect?(4..5), a.dup.collect! { it / 2 }, a.dup.keep_if(&:odd?), a.dup.subtract(2..3), Set[Set[1], 2].flatten!]
[a.dup.delete?(7), a.proper_subset?(a), a.proper_superset?(Set[1]), a.subset?(a | [0]), a.member?(1.0), a.dup.filter! { 1 }, Class.new(Set::CoreSet)[1].to_a]
[1.step(9, 4), [1].each + [2], Enumerator.product([1], [2, 3]), Enumerator.produce(1, &:succ)].map { [it.class, it.size, it.first(2), it.inspect] }
Enumerator.new { |out| out.yield(1, 2) << 3 if out.is_a?(Enumerator::Yielder); %w[a].each(&out) }.each { [] }
