require "bigdecimal"
require "bigdecimal/util"

def attempt
  yield.inspect
rescue StandardError => error
  "#{error.class}: #{error.message}"
end

values = %w[0 -0 1 -2.5 19.99 0.000123 1234567890.0987654321 1e20 Infinity NaN].map { BigDecimal(it) }
%i[+ - * / % divmod div remainder <=> ==].each do |operator|
  values.values_at(0, 3, 6, 8).each { |left| puts "#{left} #{operator}: #{values.map { |right| attempt { left.send(operator, right) } }.join(" ")}" }
end
values.each do |x|
  p [x.to_s("F"), x.to_s("+3F"), x.to_s(4), x.to_f, x.sign, x.exponent, x.precision, x.scale, x.split, x.fix, x.frac, attempt { x.to_r }]
  p [attempt { x.round }, x.round(1), x.floor(1), x.ceil(-1), x.truncate(2), x.round(0, :half_even), x.round(1, half: :down), x**2, x**-1]
end

price = BigDecimal("19.99")
p price * 3, 3 * price, 0.1 + price, price + 1/3r, 1/4r * price, price.div(7, 5), price.add(0.001, 4), price > 19.9, [price, price].sum
p BigDecimal("2").sqrt(20), BigMath.log(price, 20), BigMath.exp(price, 20), price**0.5, format("%.3f", price), { price => 1 }[BigDecimal("19.990")]
p 0.1.to_d, (0.1 + 0.2).to_d, 1.23456.to_d(3), "1.5abc".to_d, (1/3r).to_d(4), (2/3r).to_d, nil.to_d, price.to_digits, Marshal.load(Marshal.dump(price))
p BigDecimal.save_rounding_mode { BigDecimal.mode(BigDecimal::ROUND_MODE, :down) && price.round(1) }, price.round(1)
p BigDecimal.save_limit { BigDecimal.limit(3) && price * price }
[" 1_000.5e-2 ", ".5", "1.", "1d2", "1e", "abc", "", nil, 1/3r].each { |given| puts attempt { BigDecimal(given) } }
puts attempt { price + nil }, attempt { price < "1" }, attempt { price.round(1, :odd) }, attempt { BigDecimal("x", exception: false) }
p BigDecimal("1.0000001").power(10**9, 20), BigDecimal(-1)**(2**100 + 1), Object.new.extend(BigMath).instance_eval { log(2, 10) }
