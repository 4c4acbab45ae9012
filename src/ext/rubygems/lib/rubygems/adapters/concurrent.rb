# frozen_string_literal: true

# concurrent-ruby asks this to learn whether a GVL makes core methods atomic. That holds here as it does in CRuby.
def Concurrent.on_cruby? = true
