# Prints a line for each core module, with tabs between its name, its ancestors, and each of its methods and constants.
def reachable(mod, found)
  mod.constants(false).each do |name|
    next if mod.autoload?(name)
    value = mod.const_get(name, false)
    next unless Module === value && value.name && !found.key?(value.name)
    found[value.name] = value
    reachable(value, found)
  end
  found
end

$VERBOSE = nil
OWN = %i[reachable members OWN].freeze

# Which ancestor holds a method hardly shows, so those of a module's ancestors count as its own.
def members(mod)
  singleton = mod.singleton_class
  lists = {
    "#" => mod.public_instance_methods + mod.protected_instance_methods,
    "private #" => mod.private_instance_methods,
    "." => singleton.public_instance_methods,
    "private ." => singleton.private_instance_methods,
    "::" => mod.constants(false)
  }
  lists.flat_map { |mark, names| (names - OWN).map { |name| "#{mark}#{name}" } }
end

reachable(Object, { "ARGF.class" => ARGF.class }).each do |name, mod|
  puts [name, mod.ancestors.drop_while { |other| other != mod }.drop(1).filter_map(&:name).join(","), *members(mod)].join("\t")
end
{ "ENV" => ENV, "main" => self }.each do |name, object|
  puts [name, "", *object.singleton_methods.map { |method| ".#{method}" }].join("\t")
end
