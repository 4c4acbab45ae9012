# A mock of `respond_to?` must not hear the runtime's own questions.
object = Object.new
def object.respond_to?(*question) = raise("asked #{question}")
begin
  object.method(:absent)
rescue NameError => error
  p error.name
end

# A subclass of Set may count on its own `initialize`.
class Guarded < Set
  def initialize(*)
    @added = []
    super
  end

  def add(item) = super.tap { @added << item }
  attr_reader :added
end
p Guarded[1, 2].added
