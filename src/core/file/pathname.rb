module Kernel
  module_function

  def Pathname(path) = Pathname === path ? path : Pathname.new(path)
end
