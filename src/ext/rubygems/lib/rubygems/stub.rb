# frozen_string_literal: true

module Gem
  # Where a gem's files are. The includer has `full_gem_path`, `require_paths` and `extensions`.
  module Layout
    def gem_dir = full_gem_path
    def full_require_paths = require_paths.map { File.expand_path(_1, full_gem_path) }

    def contains_requirable_file?(feature)
      file = feature.end_with?(".rb") ? feature : "#{feature}.rb"
      full_require_paths.any? { File.file?("#{_1}/#{file}") }
    end

    # Whether `feature` is the gem's compiled library, built or not.
    def native_extension?(feature)
      return false if extensions.empty? && platform.to_s == "ruby"
      libraries = %w[so bundle].map { "#{feature.delete_suffix(".so")}.#{_1}" }
      return true if (full_require_paths + build_directories).product(libraries).any? { File.file?(File.join(_1)) }
      # An active gem may be asking for a build that was never made, or for one named after this version of Ruby.
      Gem.loaded_specs.key?(name) && library_names.include?(File.basename(feature, ".*"))
    end

    private

    def build_directories
      @build_directories ||= Dir.glob("../../extensions/*/*/#{full_name}", base: full_gem_path).map { File.expand_path(_1, full_gem_path) }
    end

    def library_names
      @library_names ||= begin
        built = full_require_paths.flat_map { Dir.glob("**/*.{so,bundle}", base: _1) }
        scripts = extensions.map { File.expand_path(_1, full_gem_path) }.select { File.file?(_1) }
        planned = scripts.flat_map { File.binread(_1).scan(/_makefile\b[ (]*["']([^"']+)/).flatten }
        (built + planned).map { File.basename(_1, ".*") }
      end
    end
  end

  # An installed gem as the comments at the top of its specification describe it. `name` is nil if the file is invalid.
  class Stub
    include Layout

    HEADER = /^# stub: (\S+) (\S+) (\S+) ([^\r\n]+)(?:\r?\n# stub: ([^\r\n]+))?/
    Facts = Struct.new(:name, :version, :platform, :require_paths, :extensions)
    private_constant :HEADER, :Facts

    attr_reader :loaded_from, :full_name

    def initialize(file)
      @loaded_from = file
      @full_name = File.basename(file, ".gemspec")
    end

    def name = facts&.name
    def version = Version.create(facts.version)
    def platform = facts.platform
    def require_paths = facts.require_paths
    def extensions = facts.extensions
    def full_gem_path = @full_gem_path ||= File.expand_path("../../gems/#{full_name}", loaded_from)
    def full_require_paths = @full_require_paths ||= super
    def to_spec = defined?(@spec) ? @spec : @spec = Specification.load_installed(loaded_from)
    def executable?(command) = File.binread(loaded_from).include?(command.b) && to_spec&.executable?(command)

    private

    def facts
      @facts ||= begin
        name, version, platform, paths, extensions = HEADER.match(File.read(loaded_from, encoding: "UTF-8").scrub)&.captures
        name && version.match?(/\A\d[0-9A-Za-z.]*\z/) ? Facts.new(name, version, platform, paths.split("\0"), extensions.to_s.split("\0")) : to_spec
      end
    rescue SystemCallError
      nil
    end
  end
end
