def attempt
  p yield
rescue Exception => e
  puts "#{e.class}: #{e.message.lines.first.gsub(/0x\h+/, "")}"
end

def scope(argument) = binding

outer = 1
eval("outer += 1; fresh = 5")
p outer, defined?(fresh), TOPLEVEL_BINDING.local_variable_get(:outer)

kept = scope(7) { :from_block }
kept.eval("made = argument + 1")
kept.local_variable_set(:set, 9)
p kept.local_variables, kept.eval("[made, set, yield, __method__]")
p kept.dup.tap { _1.eval("extra = 1; made = 0") }.local_variables.size, kept.local_variables.size, kept.eval("made")
attempt { kept.local_variable_get(:absent) }
attempt { kept.local_variable_set(:Constant, 1) }
attempt { eval("1 +", nil, "snippet.rb", 10) }
p eval("[__FILE__, __LINE__]", nil, "named.rb", 5), eval("__dir__")

def leaves_early = [eval("return :early"), :late]
p leaves_early

class Box
  SIZE = 2
  def initialize = @content = :content
end
box = Box.new
p box.instance_eval { @content }, box.instance_exec(1) { [@content, _1] }, box.instance_eval("[SIZE, outer]")
box.instance_eval { def only_here = 1 }
Box.class_eval { def from_block = 2 }
Box.class_eval("def from_string = SIZE; private; def hidden = 4")
p box.singleton_methods, box.from_block, box.from_string, Box.private_instance_methods(false).sort
p Box.class_eval("Module.nesting"), box.instance_eval { proc {} }.binding.receiver.class
attempt { 1.instance_eval { def impossible = 1 } }

counter = 0
bound = proc {}.binding
1000.times { bound.eval("counter += 1") }
p counter
