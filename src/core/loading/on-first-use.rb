# Each library replaces the method that loads it. An alias to itself keeps `-w` quiet about that.
module Kernel
  private def gem(*arguments)
    require "rubygems"
    gem(*arguments)
  end
  alias gem gem

  module_function

  def pp(*objects)
    require "pp"
    pp(*objects)
  end
  alias pp pp
end

class Binding
  def irb(...)
    require "irb"
    irb(...)
  end
  alias irb irb
end
