# frozen_string_literal: true

module Gem
  # What Bundler recorded in a Gemfile.lock.
  class Lockfile
    # `source` is GEM, PATH or GIT, and `options` has that section's remote and revision.
    Locked = Struct.new(:name, :version, :source, :options, :lockfile) do
      # The locked version among the installed ones, or its checkout, in an Array.
      def choose_from(installed)
        source == "GEM" ? installed.select { _1.version == Version.new(version) }.first(1) : [*checkout]
      end

      private

      def checkout
        file = places.flat_map { |base| Dir.glob("{,*/,*/*/}#{name}.gemspec", base:).map { File.join(base, _1) } }.first
        return bare_directory unless file
        # A gemspec that people wrote reads its files by relative paths.
        spec = Dir.chdir(File.dirname(file)) { Specification.load(file) }
        spec&.tap { _1.full_gem_path = File.dirname(file) }
      end

      def bare_directory
        directory = places.find { File.directory?(_1) } or return
        Specification.new(name, version) { _1.full_gem_path = directory }
      end

      def places
        remote, revision = options.values_at("remote", "revision")
        return [File.expand_path(remote, lockfile.root)] if source == "PATH"
        (lockfile.homes | Gem.path).map { File.join(_1, "bundler/gems", "#{File.basename(remote, ".git")}-#{revision[0, 12]}") }
      end
    end

    NEEDED = { "GEM" => [], "PATH" => %w[remote], "GIT" => %w[remote revision] }.freeze
    private_constant :NEEDED

    class << self
      # The lock file that Bundler would use, or else the one above the main script.
      def find
        named = ENV["BUNDLE_GEMFILE"]
        gemfiles = named && !named.empty? ? [File.expand_path(named)] : [Dir.pwd, File.expand_path("..", $0)].flat_map { gemfiles_above(_1) }
        gemfiles.map { new(_1) }.find { File.file?(_1.path) }
      end

      # Unasked, it must be the user's own: anyone can leave one in /tmp, and it can name code to run.
      def nearby
        find&.then { _1 if File.owned?(_1.path) && File.readable?(_1.path) }
      rescue SystemCallError
        nil
      end

      private

      def gemfiles_above(directory)
        here = %w[gems.rb Gemfile].map { File.join(directory, _1) }
        directory == "/" ? here : here + gemfiles_above(File.dirname(directory))
      end
    end

    attr_reader :gemfile

    def initialize(gemfile)
      @gemfile = gemfile
    end

    def path = File.basename(gemfile) == "gems.rb" ? File.join(root, "gems.locked") : "#{gemfile}.lock"
    def root = File.dirname(gemfile)
    def conflicted? = read(path).match?(/^(<{7}|>{7})/)
    def gems = by_name.values
    def [](name) = by_name[name]

    # Where `bundle install` puts gems when a path is configured.
    def homes
      configured = setting("PATH") || ("vendor/bundle" if setting("DEPLOYMENT") == "true") or return []
      base = File.expand_path(configured, root)
      Dir.glob("*/*/{specifications,bundler}", base:).map { File.join(base, File.dirname(_1)) }.uniq.reverse
    end

    # A value from `bundle config`: the project's, the environment's or the user's.
    def setting(name)
      key = "BUNDLE_#{name}"
      project = File.expand_path("#{ENV["BUNDLE_APP_CONFIG"] || ".bundle"}/config", root)
      setting_in(project, key) || ENV[key] || setting_in("#{ENV["HOME"]}/.bundle/config", key)
    end

    private

    def read(file) = File.read(file, encoding: "BOM|UTF-8").scrub
    def setting_in(file, key) = (read(file)[/^#{key}: *(["']?)(.+?)\1\r?$/, 2] if File.file?(file))

    # A gem has one entry for each platform, and they share a version.
    def by_name
      @by_name ||= read(path).split(/^(?=\S)/).grep(/\A(GEM|PATH|GIT)\s/).flat_map do |section|
        options = section.scan(/^  (\w+): (.+?)\r?$/).to_h
        next [] unless NEEDED.fetch(section[/\w+/]).all? { options.key?(_1) }
        section.scan(/^    (\S+) \((\d+(?:\.[0-9A-Za-z]+)*)[-)]/).map { |name, version| [name, Locked.new(name, version, section[/\w+/], options, self)] }
      end.to_h
    end
  end
end
