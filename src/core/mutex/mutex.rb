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
