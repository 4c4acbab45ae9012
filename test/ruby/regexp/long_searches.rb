# Searches that plain backtracking could not finish, and ways to stop one.
p ("a" * 20_000 + "!").match?(/^(a*)*$/), ("ab " * 20_000 + "!") =~ /\A(?:\w+\s?)+\z/, (" " * 200_000 + "x") =~ /\s+$/
p ("é a " * 3000).scan(/\b\w\b/).size, ("\"" + "a\\n" * 300_000 + "\"")[/"(?:[^"\\]|\\.)*"/].size
p Regexp.linear_time?(/(a*)*/), Regexp.linear_time?(/(a)\1/)

endless = "^(a*)*\\1$"
subject = "a" * 100 + "!"
begin
  Regexp.new(endless, timeout: 0.02) =~ subject
rescue Regexp::TimeoutError => error
  puts error.message
end

thread = Thread.new { Regexp.new(endless) =~ subject }
sleep 0.02
p thread.kill.join.alive?
