# frozen_string_literal: true

require "digest"

module Digest
  def bubblebabble(string)
    vowels = "aeiouy"
    consonants = "bcdfghklmnprstvzx"
    bytes = String.new(string).bytes
    seed = 1
    text = "x".b
    bytes.each_slice(2) do |first, second|
      text << vowels[((first >> 6) + seed) % 6] << consonants[(first >> 2) & 15] << vowels[((first & 3) + seed / 6) % 6]
      next unless second

      text << consonants[second >> 4] << "-" << consonants[second & 15]
      seed = (seed * 5 + first * 7 + second) % 36
    end
    text << vowels[seed % 6] << "x" << vowels[seed / 6] if bytes.size.even?
    text << "x"
  end
  module_function :bubblebabble

  module Instance
    def bubblebabble = Digest.bubblebabble(digest)
  end

  class Class
    def self.bubblebabble(*args) = Digest.bubblebabble(digest(*args))
  end
end
