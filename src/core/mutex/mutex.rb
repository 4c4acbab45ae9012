class Thread::Mutex
  def synchronize
    Primitive.mutex_enter(self, block_given?)
    begin
      yield
    ensure
      Primitive.mutex_leave(self)
    end
  end
end

module StandIns
  # Monitor#synchronize
  def __synchronize
    Primitive.monitor_enter(self)
    begin
      yield
    ensure
      Primitive.monitor_leave(self)
    end
  end
end
