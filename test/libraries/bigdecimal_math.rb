require "bigdecimal/math"

%i[sqrt cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh log2 log10 log1p expm1 erf erfc gamma lgamma].each do |name|
  results = %w[0 1 -0.5 27 1e-25].map do |argument|
    BigMath.public_send(name, BigDecimal(argument), 20)
  rescue Math::DomainError, FloatDomainError => error
    error.class
  end
  puts "#{name}: #{results.inspect}"
end
p BigMath.PI(40), BigMath.E(40), BigMath.atan2(-1, -2, 20), BigMath.hypot(3, 4, 20), BigMath.frexp(BigDecimal("-123.4"))
