module Kernel
  module_function

  # The library replaces this method.
  def pp(*objects)
    require "pp"
    pp(*objects)
  end
end
