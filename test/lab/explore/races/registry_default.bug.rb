# Handlers register themselves in a Hash that makes each list on first use.
# Bug: the default block can run in two threads, and one list replaces the other.
handlers = Hash.new { |hash, key| hash[key] = Array.new }
%i[log mail].map { |name| Thread.new { handlers[:signup] << name } }.each(&:join)
abort "registered #{handlers}" unless handlers[:signup].size == 2
