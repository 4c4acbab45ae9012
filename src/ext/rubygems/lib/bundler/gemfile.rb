# frozen_string_literal: true

module Bundler
  # Runs a Gemfile to learn what `Bundler.require` loads. Versions and sources come from the lock file.
  class Gemfile
    # `features` is nil where the Gemfile does not say which files to require.
    Entry = Struct.new(:name, :groups, :features) do
      def load
        return features.each { require(_1 == true ? name : _1) } if features
        [name, name.tr("-", "/")].uniq.each do |feature|
          return require(feature)
        rescue LoadError => error
          # A gem need not have a file of its own name, but it must be there.
          raise if error.path != feature || (Gem::Installed.named(name).empty? && !Gem::Installed.shipped?(name))
        end
      end
    end

    PLATFORM = /\A(ruby|mri)(_40)?\z/
    private_constant :PLATFORM

    def self.read(path) = new.tap { _1.eval_gemfile(path) }.entries

    attr_reader :entries

    def initialize
      @entries = []
      @groups = []
    end

    def eval_gemfile(path)
      outer, @path = @path, File.expand_path(path, @path && File.dirname(@path))
      instance_eval(File.read(@path, encoding: "BOM|UTF-8"), @path)
    ensure
      @path = outer
    end

    def gem(name, *rest)
      options = rest.last.is_a?(Hash) ? rest.last.transform_keys(&:to_sym) : {}
      platforms = [*options[:platform], *options[:platforms]]
      return unless (platforms.empty? || platforms.any?(PLATFORM)) && holds?(options.fetch(:install_if, true))
      groups = [*@groups, *options[:group], *options[:groups]].map(&:to_sym)
      features = Array(options[:require] || nil) if options.key?(:require)
      @entries << Entry.new(name, groups.empty? ? [:default] : groups, features)
    end

    def gemspec(path: ".", name: "*", development_group: :development, **)
      base = File.expand_path(path, File.dirname(@path))
      Dir.glob("#{name}.gemspec", base:).filter_map { Gem.loaded_specs[File.basename(_1, ".gemspec")] }.each do |spec|
        gem spec.name
        spec.development_dependencies.each { gem _1.name, group: development_group }
      end
    end

    def group(*names, **)
      outer, @groups = @groups, @groups + names.flatten
      yield
    ensure
      @groups = outer
    end

    def platforms(*names) = (yield if names.any?(PLATFORM))
    alias platform platforms

    def install_if(*conditions) = (yield if conditions.all? { holds?(_1) })
    def env(condition) = (yield if condition.is_a?(Hash) ? condition.all? { |name, value| value === ENV[name.to_s] } : ENV[condition.to_s])

    %i[source git github path].each { |name| define_method(name) { |*, &block| block&.call } }
    %i[ruby git_source plugin lockfile].each { |name| define_method(name) { |*| nil } }

    private

    def holds?(condition) = condition.respond_to?(:call) ? condition.call : condition
  end
end
