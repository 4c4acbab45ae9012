def attempt
  p yield
rescue Exception => e
  puts "#{e.class}: #{e.message.gsub(/0x\h+/, "")}"
end

class Node
  attr_accessor :items, :peer

  def initialize = @items = [1]
  def initialize_copy(source) = @items = source.items.dup
  def respond_to_missing?(name, _) = name.start_with?("ghost")
  def method_missing(name, *args) = name.start_with?("ghost") ? args : super
end

node = Node.new
node.peer = node
puts node.inspect.gsub(/0x\h+/, "")
def node.special = :special
node.freeze
p node.dup.then { [_1.frozen?, _1.singleton_methods, _1.items.equal?(node.items)] }
p node.clone.then { [_1.frozen?, _1.special] }, node.clone(freeze: false).frozen?
attempt { 1.clone(freeze: false) }
attempt { node.items = [] }

p node.respond_to?(:ghost_walk), node.method(:ghost_walk).call(1, 2), node.ghost(3)
attempt { Node.new.solid }
attempt { node.public_send(:initialize) }
attempt { node.instance_variable_get(:items) }
p node.instance_variables, node.dup.remove_instance_variable(:@items)
p node.is_a?(Kernel), node.instance_of?(Object), node <=> node, node <=> 1, node != node

p Array(nil), Array(1..2), Array({ a: 1 }), String(:a), Hash([])
p nil.to_a, nil.to_s.frozen?, nil & true, true ^ true, false | 1, self

def answers(object) = [object.respond_to?(:late), object.respond_to?(:items)]
subject = Struct.new(:items).new
2000.times { answers(subject) }
subject.class.define_method(:late) {}
p answers(subject), ObjectSpace.each_object(Node).include?(node)

weak = ObjectSpace::WeakKeyMap.new
key = +"key"
weak[key] = 1
p weak["key"], weak.getkey("key").equal?(key), weak.delete("key"), weak.key?(key)

def Warning.warn(message, category: nil) = p([message, category])
warn "one", ["two"]
warn "silenced", category: :deprecated

trace_var(:$watched) { p [:assigned, _1] }
$watched = 1
alias $other $watched
p $other
