# frozen_string_literal: true

require "rbconfig"

# Finds and activates gems that `gem` or Bundler has installed. It installs nothing.
module Gem
  autoload :Requirement, "rubygems/requirement"
  autoload :Specification, "rubygems/specification"
  autoload :Version, "rubygems/version"

  class LoadError < ::LoadError; end
  class MissingSpecError < LoadError; end

  # The stubs of libraries that have left the standard library ask how far out their warning should point.
  module BUNDLED_GEMS
    def self.uplevel = 0
  end

  @loaded_specs = {}

  class << self
    attr_reader :loaded_specs

    def ruby = RbConfig.ruby
    def ruby_version = Version.new(RUBY_VERSION)
    def win_platform? = false

    # The directories that gems are installed under.
    def path
      @path ||= ENV.values_at("GEM_HOME", "GEM_PATH").compact.flat_map { _1.split(File::PATH_SEPARATOR) }
                   .reject(&:empty?).map { File.expand_path(_1) }.uniq
    end

    def find_files(glob)
      $LOAD_PATH.flat_map { |directory| Dir.glob("#{glob}{,.rb}", base: directory).map { File.join(directory, _1) } }
                .select { File.file?(_1) }
    end

    # `require` calls this for a feature that is not in the load path, and tries again if it gives true.
    def try_activate(feature)
      candidates = Specification.all.reject { loaded_specs.key?(_1.name) }
      return true if candidates.find { _1.contains_requirable_file?(feature) }&.activate
      stem = feature.delete_suffix(".so")
      native = loaded_specs.each_value.find { _1.native_extension?(stem) } or return false
      error = ::LoadError.new("cannot load such file -- #{feature} (the gem #{native.name} needs a C extension, which rutile cannot load)")
      error.instance_variable_set(:@path, feature)
      raise error
    end
  end
end

module Kernel
  # Activates the newest installed version that meets the requirements. False if there is nothing to do.
  private def gem(name, *requirements)
    return false if Gem::Specification.shipped?(name) && Gem::Specification.find_all_by_name(name, *requirements).empty?
    Gem::Specification.find_by_name(name, *requirements).activate
  end
end
