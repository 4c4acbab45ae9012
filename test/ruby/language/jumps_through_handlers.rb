# Jumps that start in a rescue or ensure clause, or pass through one, with operands on the stack beneath.
def log(value) = print(value, " ")

def next_from_outer_ensure(stop)
  turn = 0
  log(while (turn += 1) < 3
        begin
          begin
            return :returned if stop
          ensure
            raise "inner" if turn == 1
          end
        ensure
          next
        end
      end.inspect)
  :finished
end

def break_from_rescue
  [:kept, while true
            begin
              raise "out"
            rescue
              break $!.message
            ensure
              log :ensure
            end
          end, $!]
end

def retry_in_operand
  tries = 0
  [:kept, begin
    raise "again" if (tries += 1) < 3
    tries
  rescue
    retry
  end]
end

def redo_from_rescue
  seen = []
  2.times do |index|
    seen << index
    raise "once" if seen.size == 1
  rescue
    redo
  end
  seen
end

def returns_in_case(value)
  case value
  when 0 then return :zero
  when 1 then log :one
  else return :other
  end
  :fell
ensure
  log value
end

3.times do |round|
  p next_from_outer_ensure(round.odd?), break_from_rescue, retry_in_operand, redo_from_rescue, returns_in_case(round)
end
