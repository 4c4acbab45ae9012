def original = [1].each { it }
alias renamed original

TracePoint.new(:call, :b_call) { p [it.event, it.method_id, it.callee_id] }.enable do
  renamed
  original
end

def lookup(table)
  table.fetch(:absent)
rescue IndexError
  begin
    raise "own"
  rescue
    :done
  end
end

TracePoint.new(:raise, :rescue) { p [it.event, it.lineno, it.method_id, it.self, it.binding.local_variables] }.enable do
  lookup({})
end
