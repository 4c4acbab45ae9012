module StandIns
  def __sleep(duration)
    hooks = Primitive.fiber_scheduler
    return Primitive.sleep(duration) unless hooks
    start = Primitive.coarse_time
    hooks.__send__(:kernel_sleep, duration)
    (Primitive.coarse_time - start + 4) / 8
  end
end
