def guarded(log)
  [1, 2, 3].each do |n|
    next if n == 1
    return n
  ensure
    log << n
  end
ensure
  log << :method
end
log = []
p guarded(log), log

def overridden
  return 1
ensure
  return 2
end
p overridden

i = 0
result = while true
  begin
    begin
      i += 1
      next if i < 2
      [1, (break i * 10 if i)]
    ensure
      print "inner "
    end
  ensure
    print "outer "
  end
end
p result

begin
  i -= 1
end until true
p i

tries = 0
begin
  tries += 1
  raise IOError if tries < 3
rescue TypeError, *[KeyError, IOError]
  retry
else
  p [:else, tries, $!]
ensure
  p :ensure
end

repeated = false
[1, 2].each do |n|
  print n, " "
  unless repeated
    repeated = true
    redo
  end
end
puts

def raises_once_in_ensure
  count = 0
  begin
    begin
      return
    ensure
      count += 1
      raise "from ensure"
    end
  rescue
    p [count, $!.message]
  end
end
raises_once_in_ensure

begin
  begin
    raise "first"
  ensure
    p $!
  end
rescue
  (raise "second" rescue p $!.cause)
  p $!
end
p $!

p((1..12).select { |n| true if (n % 5 == 0)..(n % 2 == 0) })
p((1..12).select { |n| true if (n % 5 == 0)...(n % 2 == 0) })
p([1, "a", 2.5, nil, :z].map { |value|
  case value
  when 0, *[1, 2] then :small
  when /a/ then $~[0]
  when Float, nil then :other
  end
})
p(case when false then 1 when *[nil, 3] then 2 end)
p [1, 2].each { break 5 }, -> { [1].each { return 6 }; 7 }.call, -> { break 8 }.call
begin
  proc { break }.call
rescue LocalJumpError => error
  p error.message
end
