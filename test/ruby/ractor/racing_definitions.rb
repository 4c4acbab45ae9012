# Ractors that define the same names at the same moment end up with one class, and lose nothing that they added to it.
Warning[:experimental] = false
$VERBOSE = nil

RACERS = 3
NAMES = 60
class Mixed; end

done = Ractor::Port.new
racers = Array.new(RACERS) do |racer|
  Ractor.new(racer, done) do |me, out|
    out << :ready
    Ractor.receive
    classes = Array.new(NAMES) do |number|
      Object.class_eval("class Raced#{number}; def by_#{me} = 1; def winner = #{me}; WINNER = #{me}; self; end")
    end
    NAMES.times { Mixed.include(Module.new) }
    out << classes
    Ractor.receive
    [classes.map { [it.new.winner, it::WINNER] }, Mixed.ancestors]
  end
end

RACERS.times { done.receive }
racers.each { it << :go }
opened = Array.new(RACERS) { done.receive }
p opened.uniq.size
p opened.first.map { it.instance_methods(false).sort }.uniq
p Mixed.ancestors.index(Object) - 1 == RACERS * NAMES
mine = [opened.first.map { [it.new.winner, it::WINNER] }, Mixed.ancestors]
p racers.map { (it << :report).value == mine }
