# frozen_string_literal: true

require "rubygems/stub"

module Gem
  # Which gems a program can see. Nothing here runs a gemspec unless it has to, since there may be hundreds.
  module Installed
    STANDARD_LIBRARY = File.dirname(__dir__)

    class << self
      def homes
        @homes ||= begin
          listed = ENV["GEM_PATH"].to_s.split(File::PATH_SEPARATOR, -1)
          defaults = listed.empty? || listed.last.empty? ? default_homes : []
          [*(lockfile.homes if @is_restricted), ENV["GEM_HOME"].to_s, *listed, *defaults].reject(&:empty?).map { File.expand_path(_1) }.uniq
        end
      end

      # Where `gem install` writes when no variable says: the user's own directories, and those of the `ruby` on the PATH.
      def default_homes
        home = ENV["HOME"]
        data = ENV["XDG_DATA_HOME"] || (home && "#{home}/.local/share")
        parents = [home && "#{home}/.gem/ruby", data && "#{data}/gem/ruby", *system_parents].compact
        parents.flat_map { |base| Dir.glob("*/specifications", base:).reverse.map { File.join(base, File.dirname(_1)) } }
      end

      # The project's lock file. Until Bundler is set up, it supplies only the gems that are nowhere else.
      def lockfile = defined?(@lockfile) ? @lockfile : @lockfile = Lockfile.nearby

      # From now on there are no gems but those that `lockfile` lists.
      def restrict_to(lockfile)
        forget
        @lockfile = lockfile
        @is_restricted = true
      end

      def forget = @all = @homes = @stubs = @bundled_stubs = @named = nil

      # Newest first.
      def named(name)
        (@named ||= {})[name] ||= begin
          versions = @is_restricted ? [] : versions_among([stubs], name)
          locked = lockfile&.[](name) if versions.empty?
          locked ? locked.choose_from(versions_among([bundled_stubs, stubs], name)) : versions
        end
      end

      def all = @all ||= (stubs.values.flatten.filter_map(&:name) | [*lockfile&.gems&.map(&:name)]).flat_map { named(_1) }

      # Every gem, but the one named like the feature comes first, so that a search seldom reads the others.
      def likely_first(feature)
        Enumerator.new do |gems|
          likely = stubs.fetch(first_word(feature), []).filter_map(&:name)
          likely.uniq.each { |name| named(name).each { gems << _1 } }
          all.each { gems << _1 }
        end
      end

      # Whether rutile's standard library has this gem's main file.
      def shipped?(name)
        [name.tr("-", "/"), name].any? do |feature|
          File.file?("#{STANDARD_LIBRARY}/#{feature}.rb") || $LOAD_PATH.resolve_feature_path(feature)&.first == :so
        end
      end

      private

      def stubs = @stubs ||= stubs_in(homes)
      def bundled_stubs = @bundled_stubs ||= stubs_in(lockfile.homes - homes)

      # By the first word of their names, which can be had without reading them.
      def stubs_in(homes)
        files = homes.flat_map { |base| Dir.glob("specifications/*.gemspec", base:).map { "#{base}/#{_1}" } }
        files.map { Stub.new(_1) }.group_by { first_word(_1.full_name) }
      end

      def first_word(name) = name.scrub[/[[:alnum:]]*/]

      def versions_among(indexes, name)
        versions = indexes.flat_map { _1.fetch(first_word(name), []) }.select { _1.name == name }
        versions.size < 2 ? versions : versions.sort_by.with_index { |stub, index| [stub.version, -index] }.reverse
      end

      def system_parents
        directories = ENV["PATH"].to_s.split(File::PATH_SEPARATOR).select { File.absolute_path?(_1) }
        bin = directories.find { File.file?("#{_1}/ruby") } or return []
        prefix = File.dirname(File.realpath("#{bin}/ruby"), 2)
        prefix == "/usr" ? %w[/var/lib/gems /usr/lib/ruby/gems /usr/share/rubygems-integration] : ["#{prefix}/lib/ruby/gems"]
      end
    end
  end
end
