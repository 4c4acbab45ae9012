p "secret".crypt("ab"), "".crypt("zZ"), "a long password".crypt("./x"), ("a".crypt("b") rescue $!)

GC::Profiler.enable
GC.start
p GC::Profiler.raw_data.empty?, GC::Profiler.total_time.class, GC.latest_gc_info(:gc_by), GC.stress
GC::Profiler.disable
p GC::Profiler.raw_data, GC.config.key?(:implementation)

kept = Object.new
p ObjectSpace._id2ref(kept.object_id).equal?(kept), ObjectSpace.count_objects[:T_CLASS] > 100

p [Array, Enumerable, Time].flat_map { it.private_instance_methods(false) }.grep(/\A__/)
p Process::UID.from_name("root"), Process::Sys.getuid == Process.uid

100.times { kept.instance_variable_set(:"@v#{it}", it) }
97.times { kept.remove_instance_variable(:"@v#{it + 1}") }
kept.instance_variable_set(:@last, :last)
p kept.instance_variables.to_h { [it, kept.instance_variable_get(it)] }
