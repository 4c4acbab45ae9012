class String
  def each_byte
    return Primitive.enumerator(self, :each_byte) { Primitive.string_bytesize(self) } unless block_given?
    offset = 0
    while offset < Primitive.string_bytesize(self)
      yield Primitive.string_byte_at(self, offset)
      offset += 1
    end
    self
  end

  def each_char
    return Primitive.enumerator(self, :each_char) { length } unless block_given?
    snapshot = Primitive.string_copy(self)
    size = Primitive.string_bytesize(snapshot)
    offset = 0
    while offset < size
      char = Primitive.string_char_at(snapshot, offset)
      offset += Primitive.string_bytesize(char)
      yield char
    end
    self
  end
end
