# frozen_string_literal: true

require "rbconfig"

# The part of RubyGems that ordinary libraries use. Nothing here installs or activates a gem.
module Gem
  autoload :Requirement, "rubygems/requirement"
  autoload :Version, "rubygems/version"

  class LoadError < ::LoadError; end
  class MissingSpecError < LoadError; end

  # The stubs of libraries that have left the standard library ask how far out their warning should point.
  module BUNDLED_GEMS
    def self.uplevel = 0
  end

  class << self
    def ruby = RbConfig.ruby
    def ruby_version = Version.new(RUBY_VERSION)
    def win_platform? = false
    def loaded_specs = {}

    def find_files(glob)
      $LOAD_PATH.flat_map { |directory| Dir.glob("#{glob}{,.rb}", base: directory).map { File.join(directory, _1) } }
                .select { File.file?(_1) }
    end
  end
end
