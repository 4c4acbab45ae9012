# Handlers register themselves in a Hash that makes each list on first use.
handlers = Hash.new { |hash, key| hash[key] = Array.new }
lock = Mutex.new
%i[log mail].map { |name| Thread.new { lock.synchronize { handlers[:signup] << name } } }.each(&:join)
abort "registered #{handlers}" unless handlers[:signup].size == 2
