class Struct
  def each
    return __enumerator(:each) unless block_given?
    __size.times { |index| yield Primitive.struct_at(self, index) }
    self
  end

  def each_pair
    return __enumerator(:each_pair) unless block_given?
    Primitive.struct_members(self).each { |member| yield [member, Primitive.struct_at(self, member)] }
    self
  end

  def select
    return __enumerator(:select) unless block_given?
    Array.new(__size) { |index| Primitive.struct_at(self, index) }.select { |value| yield value }
  end
  alias filter select

  private

  def __size = Primitive.struct_members(self).size
end
