# frozen_string_literal: true

module Digest
  # Builds everything on `update`, `finish`, `reset` and `block_length`.
  module Instance
    def update(_string) = raise("#{self.class} does not implement update()")
    alias << update

    def reset = raise("#{self.class} does not implement reset()")
    def block_length = raise("#{self.class} does not implement block_length()")
    private def finish = raise("#{self.class} does not implement finish()")

    def new = dup.reset

    def digest(string = (current = true))
      return dup.__send__(:finish) if current

      reset
      update(string)
      digest!
    end

    def digest!
      value = finish
      reset
      value
    end

    def hexdigest(*args) = Digest.hexencode(digest(*args))
    def hexdigest! = Digest.hexencode(digest!)
    def to_s = hexdigest
    def inspect = "#<#{self.class}: #{hexdigest}>"

    def digest_length = digest.bytesize
    def length = digest_length
    alias size length

    def ==(other) = other.is_a?(Instance) ? digest == other.digest : hexdigest == String.try_convert(other)
  end

  class Class
    def self.digest(string = raise(ArgumentError, "no data given"), *args) = new(*args).digest(String.new(string))
    def self.hexdigest(*args) = Digest.hexencode(digest(*args))
  end
end
