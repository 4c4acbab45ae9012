# The `ensure` is compiled from its middle, while the interpreter still starts the lambda and its `break`.
count = 0
lambda = lambda do |value|
  break value if value >= 0
ensure
  count += 1
end
looping = lambda do |value|
  break value
ensure
  turns = 0
  turns += 1 while turns < 3000
end
p Array.new(3) { looping.call(it) }, Array.new(2000) { lambda.call(it) }.sum, count
