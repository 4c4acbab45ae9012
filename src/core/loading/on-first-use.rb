# Each library replaces the method that loads it.
module Kernel
  private def gem(*arguments)
    require "rubygems"
    gem(*arguments)
  end

  module_function

  def pp(*objects)
    require "pp"
    pp(*objects)
  end
end
