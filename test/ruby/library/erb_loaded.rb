require "erb"

# A template that Marshal made never went through `initialize`, and its source is whatever the dump said.
forged = ERB.allocate
forged.instance_variable_set(:@src, "end; puts 'ran'; def other")
forged.instance_variable_set(:@lineno, 0)
loaded = Marshal.load(Marshal.dump(forged))

[[:result], [:run], [:result_with_hash, {}], [:def_method, Class.new, "show"], [:def_module], [:def_class]].each do |call|
  loaded.public_send(*call)
rescue ArgumentError => error
  puts "#{call.first}: #{error.message}"
end
puts ERB.new("<%= 6 * 7 %>").def_class(Object, "show").new.show
