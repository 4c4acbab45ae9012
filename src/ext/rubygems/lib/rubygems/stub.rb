# frozen_string_literal: true

module Gem
  # Where a gem's files are. The includer has `full_gem_path`, `require_paths` and `extensions`.
  module Layout
    def gem_dir = full_gem_path
    def full_require_paths = require_paths.map { File.expand_path(_1, full_gem_path) }

    def contains_requirable_file?(feature)
      file = feature.end_with?(".rb") ? feature : "#{feature}.rb"
      full_require_paths.any? { File.file?(File.join(_1, file)) }
    end

    # Whether `feature` is the gem's compiled library, built or not.
    def native_extension?(feature)
      return false if extensions.empty? && platform.to_s == "ruby"
      stem = File.basename(feature, ".*")
      built = [full_gem_path, *Dir.glob("../../extensions/*/*/#{full_name}", base: full_gem_path).map { File.expand_path(_1, full_gem_path) }]
      built.any? { |base| Dir.glob("**/*.{so,bundle}", base:).any? { File.basename(_1, ".*") == stem } } ||
        extensions.any? { builds?(File.expand_path(_1, full_gem_path), stem) }
    end

    private

    def builds?(script, stem)
      File.file?(script) && File.binread(script).scan(/_makefile\b[ (]*["']([^"']+)/).any? { |(target)| File.basename(target) == stem }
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
    def full_gem_path = File.expand_path("../../gems/#{full_name}", loaded_from)
    def to_spec = defined?(@spec) ? @spec : @spec = Specification.load(loaded_from)
    def executable?(command) = File.binread(loaded_from).include?(command.b) && to_spec&.executable?(command)

    private

    def facts
      @facts ||= begin
        name, version, platform, paths, extensions = HEADER.match(File.read(loaded_from, encoding: "UTF-8").scrub)&.captures
        name ? Facts.new(name, version, platform, paths.split("\0"), extensions.to_s.split("\0")) : to_spec
      end
    rescue SystemCallError
      nil
    end
  end
end
