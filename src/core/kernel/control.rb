module Kernel
  def tap
    yield self
    self
  end

  def then
    return Primitive.enumerator(self, :then) { 1 } unless block_given?
    yield self
  end
  alias yield_self then

  module_function

  def loop
    return Primitive.enumerator(self, :loop) { Float::INFINITY } unless block_given?
    begin
      yield while true
    rescue StopIteration => stop
      stop.result
    end
  end

  def catch(tag = Object.new)
    Primitive.enter_catch(tag) {}
    begin
      yield tag
    ensure
      Primitive.leave_catch
    end
  end
end
