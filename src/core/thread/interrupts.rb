class Thread
  def self.handle_interrupt(mask)
    Primitive.push_mask(mask, block_given?)
    begin
      Primitive.check_interrupts
      yield nil
    ensure
      Primitive.pop_mask
    end
  end
end
