# Loaded by warm-up.rb. It does what libraries do as they load.
module Library
  class Base
    class_eval "def generated = 1", __FILE__, __LINE__
  end
end
