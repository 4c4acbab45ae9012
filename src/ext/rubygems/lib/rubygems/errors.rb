# frozen_string_literal: true

module Gem
  class Exception < RuntimeError; end
  class GemNotFoundException < Exception; end

  class LoadError < ::LoadError
    attr_accessor :name, :requirement
  end

  class MissingSpecError < LoadError; end
  class MissingSpecVersionError < MissingSpecError; end
  class ConflictError < LoadError; end
end
