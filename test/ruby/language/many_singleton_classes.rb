# However many singleton classes have been made since, each follows the changes to its ancestors.
class Thing
  def name = :old
end

module Role
  def role = :old
end

def describe(thing)
  [thing.name, thing.role, thing.own, thing.respond_to?(:later) && thing.later, thing.singleton_class.ancestors.take(5).drop(1)]
end

things = Array.new(300) do
  thing = Thing.new.extend(Role)
  thing.define_singleton_method(:own) { :own }
  describe(thing)
  thing
end

module After
  def later = 1
end

module Before
  def role = [:before, super]
end

class Thing
  def name = :new
end
Role.include(After)
Role.prepend(Before)
p things.map { describe(it) }.uniq

100.times { Thing.new.singleton_class }
module Role
  def later = 2
end
Thing.define_method(:name) { :newer }
p things.map { describe(it) }.uniq
p Thing.subclasses
