# Under a fiber scheduler, these let its `block` and `unblock` be compiled into the code that uses the queue.
module StandIns
  def __pop
    wait = Primitive.queue_wait_to_pop(self)
    Primitive.__wait_for_queue(self, wait) if wait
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
    wait = Primitive.queue_wait_to_push(self)
    Primitive.__wait_for_queue(self, wait) if wait
    Primitive.queue_add(self, item)
    Primitive.__unblock_woken if Primitive.any_woken?
    self
  end

  def __wait_for_queue(queue, wait)
    while (hooks = Primitive.queue_wait_turn(wait))
      hooks.__send__(:block, queue, nil)
    end
  ensure
    Primitive.queue_wait_cancel(wait)
  end

  def __unblock_woken
    while Primitive.any_woken?
      Primitive.woken_hooks.__send__(:unblock, Primitive.woken_blocker, Primitive.shift_woken_fiber)
    end
  end
end
