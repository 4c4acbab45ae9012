def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

%w[a a? a= a?= A @a @@a @ $a $1 $-w $ + +@ ** <=> [] []= = == != ! && 9a é a-b].each { |name| print name.to_sym.inspect, " " }
p :"", :"a b", :"\n", "\xff".b.to_sym, "é".encode("UTF-16LE").to_sym.encoding
p :abc.upcase, :az.succ, :héllo[1, 2], :a <=> :b, :a <=> 1, :a.casecmp?(:A), :héllo.size, :abc.end_with?("c")
p :a.encoding, :é.encoding, :a.name.frozen?, :a.name.equal?(:a.name), :a.to_s.frozen?
try { "\xff".to_sym }
