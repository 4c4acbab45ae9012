def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

%w[C* c* n* v* N* V* s>* l<* q* Q>* L!*].each do |template|
  packed = [1, -2, 70_000, 2**64 - 1].pack(template)
  p [template, packed.unpack1("H*"), packed.unpack(template)]
end
%w[e g E G].each { |template| p [1.5, -0.1].pack("#{template}2").unpack("#{template}3") }
%w[a5 A5 Z5 Z* a2 b* B5 h* H3 m m0 M u].each do |template|
  packed = ["10a é"].pack(template)
  p [template, packed, packed.encoding, packed.unpack(template)]
end
p [0x41, 0xe9, 0x1f600].pack("U*"), "aé😀".unpack("U*"), [300, 2**70].pack("w*").unpack("w*")
p ["x" * 50].pack("m"), [1, 2].pack("C x2 C X @6 # comment"), "abcdef".unpack("@2 a x a X2 a*"), "abc".unpack1("C", offset: 2)
p [1].pack("n", buffer: +"ab")
try { [].pack("C") }
try { ["a"].pack("C") }
try { [1].pack("y") }
try { [1].pack("C_") }
try { "YQ".unpack("m0") }
try { "\xC3".unpack("U") }
try { "a".unpack("x2") }
