class Ractor
  def send(message, move: false)
    Primitive.ractor_send(self, message, move)
  end
  alias << send

  def self.yield(message, move: false)
    Primitive.ractor_yield(message, move)
  end

  def self.store_if_absent(key)
    Primitive.ractor_storage_lock.synchronize do
      Primitive.ractor_stored?(key) ? Ractor[key] : (Ractor[key] = yield(nil))
    end
  end
end

class Ractor::Port
  def send(message, move: false)
    Primitive.port_send(self, message, move)
  end
  alias << send
end

class Ractor::RemoteError
  def ractor = @ractor
end
