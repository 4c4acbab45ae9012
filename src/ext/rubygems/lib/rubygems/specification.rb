# frozen_string_literal: true

require "rubygems"
require "rubygems/stub"

module Gem
  # A gem, as its gemspec describes it.
  class Specification
    include Layout

    class << self
      include Enumerable

      def each(&) = Installed.all.filter_map(&:to_spec).each(&)
      def stubs = Installed.all
      def latest_specs(_prerelease = false) = uniq(&:name)
      def reset = Installed.forget

      def load(file) = read(File.expand_path(file)) { eval(File.read(_1, encoding: "BOM|UTF-8"), TOPLEVEL_BINDING.dup, _1) }

      # A file that RubyGems wrote makes one Specification. Unlike `eval`, `Kernel.load` keeps its bytecode for the next run.
      def load_installed(file)
        read(file) do
          Thread.current[:newest_gem_specification] = nil
          Kernel.load(file)
          Thread.current[:newest_gem_specification]
        end
      end

      # Newest first.
      def find_all_by_name(name, *requirements)
        requirement = Requirement.create(*requirements)
        Installed.named(name).select { requirement.satisfied_by?(_1.version) }.filter_map(&:to_spec)
      end

      def find_by_name(name, *requirements)
        matching = find_all_by_name(name, *requirements)
        matching.find(&:activated?) || matching.first or raise missing(name, Requirement.create(*requirements))
      end

      def find_by_path(feature) = Installed.likely_first(feature).find { _1.contains_requirable_file?(feature) }&.to_spec

      # Activates the first of these versions whose dependencies can be met beside the gems that are active.
      def activate_newest(versions)
        return false if versions.empty?
        released, prereleases = versions.partition { !_1.version.prerelease? }
        choose(released + prereleases, [], Gem.loaded_specs).each_value(&:add_to_load_path)
        true
      end

      def missing(name, requirement)
        others = Installed.named(name).map(&:full_name)
        error =
          if others.empty? then MissingSpecError.new("Could not find '#{name}' (#{requirement}) among #{Installed.all.size} total gem(s)")
          else MissingSpecVersionError.new("Could not find '#{name}' (#{requirement}) - did find: [#{others.join(",")}]")
          end
        error.name, error.requirement = name, requirement
        error
      end

      private

      def read(file)
        yield(file).tap { _1.loaded_from = file }
      rescue StandardError, ScriptError => error
        warn "Invalid gemspec in [#{file}]: #{error.message}"
      end

      # Both give `chosen` with a version of everything that is needed, or raise the reason why the newest choice fails.
      def choose(versions, needed, chosen)
        first_error = nil
        versions.each do |spec|
          active = chosen[spec.name]
          raise ConflictError, "can't activate #{spec.full_name}, already activated #{active.full_name}" if active
          return satisfy(needed + spec.runtime_dependencies, chosen.merge(spec.name => spec))
        rescue LoadError => error
          first_error ||= error
          # No other version of this gem can supply what is not installed and was needed before it.
          break if error.is_a?(MissingSpecError) && needed.any? { _1.name == error.name }
        end
        raise first_error
      end

      def satisfy(needed, chosen)
        needed.each_with_index do |dependency, index|
          name, requirement = dependency.name, dependency.requirement
          next if chosen[name] && requirement.satisfied_by?(chosen[name].version)
          versions = find_all_by_name(name, requirement)
          next if versions.empty? && Installed.shipped?(name)
          raise missing(name, requirement) if versions.empty?
          return choose(versions, needed.drop(index + 1), chosen)
        end
        chosen
      end
    end

    LISTS = %i[authors cert_chain executables extensions extra_rdoc_files files licenses rdoc_options require_paths requirements test_files].freeze
    private_constant :LISTS

    attr_accessor :name, :loaded_from, :platform, :bindir, :metadata, :summary, :description, :email, :homepage, :date,
                  :post_install_message, :signing_key, :required_ruby_version, :required_rubygems_version,
                  :rubygems_version, :installed_by_version, :specification_version
    attr_reader :version, :dependencies, *LISTS
    attr_writer :full_gem_path

    LISTS.each { |list| define_method(:"#{list}=") { |items| instance_variable_set(:"@#{list}", Array(items)) } }

    { author: :authors, executable: :executables, license: :licenses, require_path: :require_paths, test_file: :test_files }.each do |one, list|
      define_method(one) { public_send(list).first }
      alias_method :"#{one}=", :"#{list}="
    end

    def initialize(name = nil, version = nil)
      LISTS.each { instance_variable_set(:"@#{_1}", []) }
      @name, @platform, @bindir, @require_paths, @metadata, @dependencies = name, "ruby", "bin", ["lib"], {}, []
      self.version = version
      yield self if block_given?
      Thread.current[:newest_gem_specification] = self
    end

    def version=(version)
      @version = Version.create(version || 0)
    end

    def add_runtime_dependency(name, *requirements) = dependencies << Dependency.new(name, requirements.flatten, :runtime)
    alias add_dependency add_runtime_dependency

    def add_development_dependency(name, *requirements) = dependencies << Dependency.new(name, requirements.flatten, :development)
    def runtime_dependencies = dependencies.select(&:runtime?)
    def development_dependencies = dependencies.reject(&:runtime?)

    def full_name = [name, version, *(platform.to_s unless platform.to_s == "ruby")].join("-")
    def full_gem_path = @full_gem_path ||= File.expand_path("../../gems/#{File.basename(loaded_from, ".gemspec")}", loaded_from)
    def lib_dirs_glob = "#{full_gem_path}/{#{require_paths.join(",")}}"
    def bin_dir = File.join(full_gem_path, bindir)
    def bin_file(command) = File.join(bin_dir, command)
    def executable?(command) = executables.include?(command)
    def default_gem? = false
    def to_spec = self
    def to_s = "#<Gem::Specification name=#{name} version=#{version}>"
    alias inspect to_s

    def activated? = Gem.loaded_specs[name]&.version == version

    # Puts the gem and what it depends on into the load path. False if it is there already.
    def activate = !activated? && Specification.activate_newest([self])

    def add_to_load_path
      return if Gem.loaded_specs.key?(name)
      Gem.loaded_specs[name] = self
      # The Ruby half of a library such as json goes only with its own native half, and rutile has both.
      return if (extensions.any? || name == "bundler") && Installed.shipped?(name)
      $LOAD_PATH.insert($LOAD_PATH.index(Installed::STANDARD_LIBRARY) || 0, *full_require_paths)
    end

    private

    # Old gemspecs set attributes that RubyGems has since dropped.
    def method_missing(name, *) = name.end_with?("=") ? nil : super
    def respond_to_missing?(name, _) = name.end_with?("=")
  end
end
