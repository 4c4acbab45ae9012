# Under a fiber scheduler, these let its `block` and `unblock` be compiled into the code that uses the queue.
# Each has its own loop, since an interrupt that came as a helper returned would lose the wake-up.
module StandIns
  def __pop
    if (wait = Primitive.queue_wait_to_pop(self))
      begin
        while (hooks = Primitive.queue_wait_turn(wait))
          hooks.__send__(:block, self, nil)
        end
      ensure
        Primitive.queue_wait_cancel(wait)
      end
    end
    item = Primitive.queue_take(self)
    Primitive.__unblock_woken if Primitive.any_woken?
    item
  end

  def __push(item)
    Primitive.queue_add(self, item)
    Primitive.__unblock_woken if Primitive.any_woken?
    self
  end

  def __sized_push(item)
    if (wait = Primitive.queue_wait_to_push(self))
      begin
        while (hooks = Primitive.queue_wait_turn(wait))
          hooks.__send__(:block, self, nil)
        end
      ensure
        Primitive.queue_wait_cancel(wait)
      end
    end
    Primitive.queue_add(self, item)
    Primitive.__unblock_woken if Primitive.any_woken?
    self
  end

  def __unblock_woken
    while Primitive.any_woken?
      Primitive.woken_hooks.__send__(:unblock, Primitive.woken_blocker, Primitive.shift_woken_fiber)
    end
  end
end
