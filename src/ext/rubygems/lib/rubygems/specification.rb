# frozen_string_literal: true

require "rubygems"

module Gem
  Dependency = Struct.new(:name, :requirement)

  # An installed gem, as the Ruby file that RubyGems wrote for it describes it.
  class Specification
    class << self
      # Newest first.
      def all
        @all ||= Gem.path.flat_map { |home| Dir.glob("specifications/*.gemspec", base: home).map { File.join(home, _1) } }
                    .filter_map { load(_1) }.sort_by(&:version).reverse
      end

      def load(file)
        spec = eval(File.read(file, encoding: "UTF-8"), TOPLEVEL_BINDING.dup, file)
        spec.loaded_from = File.expand_path(file)
        spec
      rescue StandardError, SyntaxError => error
        warn "Invalid gemspec in [#{file}]: #{error.message}"
      end

      def find_all_by_name(name, *requirements)
        requirement = Requirement.create(*requirements)
        all.select { _1.name == name && requirement.satisfied_by?(_1.version) }
      end

      def find_by_name(name, *requirements)
        matching = find_all_by_name(name, *requirements)
        matching.find(&:activated?) || matching.first or
          raise MissingSpecError, "Could not find '#{name}' (#{Requirement.create(*requirements)}) among #{all.size} total gem(s)"
      end

      # Whether rutile's standard library has this gem's main file.
      def shipped?(name)
        feature = name.tr("-", "/")
        kind, path = $LOAD_PATH.resolve_feature_path(feature) || $LOAD_PATH.resolve_feature_path(name)
        kind == :so || (kind == :rb && path.start_with?(standard_library))
      end

      def standard_library = File.dirname(__dir__)
    end

    attr_accessor :name, :loaded_from, :require_paths, :extensions
    attr_reader :version, :runtime_dependencies
    attr_writer :full_gem_path

    def initialize(name = nil, version = nil)
      @name = name
      self.version = version
      @require_paths = ["lib"]
      @extensions = []
      @runtime_dependencies = []
      @facts = { metadata: {} }
      yield self if block_given?
    end

    def version=(version)
      @version = Version.create(version || 0)
    end

    def add_runtime_dependency(name, *requirements)
      runtime_dependencies << Dependency.new(name, Requirement.create(requirements.flatten))
    end
    alias add_dependency add_runtime_dependency

    def add_development_dependency(*) = nil

    def full_name = File.basename(loaded_from, ".gemspec")
    def full_gem_path = @full_gem_path ||= File.expand_path("../../gems/#{full_name}", loaded_from)
    alias gem_dir full_gem_path

    def full_require_paths = require_paths.map { File.expand_path(_1, full_gem_path) }
    def activated? = Gem.loaded_specs[name].equal?(self)

    def contains_requirable_file?(feature)
      full_require_paths.product(["#{feature}.rb", feature]).any? { File.file?(File.join(_1)) }
    end

    def native_extension?(feature)
      return false if extensions.empty?
      built = File.expand_path("../../extensions/*/*/#{full_name}", loaded_from)
      (full_require_paths + Dir.glob(built)).any? { File.file?(File.join(_1, "#{feature}.so")) }
    end

    # Puts the gem and what it depends on into the load path. False if it is there already.
    def activate(dependencies: true)
      return false if activated?
      other = Gem.loaded_specs[name]
      raise LoadError, "can't activate #{name}-#{version}, already activated #{name}-#{other.version}" if other
      Gem.loaded_specs[name] = self
      activate_dependencies if dependencies
      # The Ruby half of a library such as json goes only with its own native half, and rutile has both.
      return true if extensions.any? && Specification.shipped?(name)
      $LOAD_PATH.insert($LOAD_PATH.index(Specification.standard_library) || 0, *full_require_paths)
      true
    end

    private

    def activate_dependencies
      runtime_dependencies.each { gem(_1.name, _1.requirement) }
    rescue LoadError
      Gem.loaded_specs.delete(name)
      raise
    end

    # The many attributes that only describe a gem, such as `summary` and `authors`.
    def method_missing(name, *args)
      return @facts[name.to_s.chomp("=").to_sym] = args.first if name.end_with?("=")
      @facts.fetch(name) { super }
    end

    def respond_to_missing?(name, _) = name.end_with?("=") || @facts.key?(name)
  end
end
