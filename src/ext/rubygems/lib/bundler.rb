# frozen_string_literal: true

require "rubygems"

# Activates the versions that a Gemfile.lock records. Resolving and installing are left to the real Bundler.
module Bundler
  class GemfileNotFound < StandardError; end

  # A gem in the lock file. `source` is GEM, PATH or GIT, and `options` has that section's remote and revision.
  Locked = Struct.new(:name, :version, :source, :options)
  private_constant :Locked

  class << self
    def root = Pathname.new(gemfile_directory)

    def setup(*_groups)
      return self if @is_set_up
      Gem.path.unshift(*Dir.glob(File.expand_path("ruby/*", bundle_path))) if bundle_path
      locked_gems.group_by(&:name).each_value { |variants| activate(variants) }
      @is_set_up = true
      self
    end

    private

    def gemfile
      return File.expand_path(ENV["BUNDLE_GEMFILE"]) if ENV["BUNDLE_GEMFILE"]
      Pathname.pwd.ascend.map { File.join(_1, "Gemfile") }.find { File.file?("#{_1}.lock") } or
        raise GemfileNotFound, "Could not locate Gemfile.lock"
    end

    def gemfile_directory = File.dirname(gemfile)

    def bundle_path
      config = File.join(gemfile_directory, ".bundle/config")
      path = ENV["BUNDLE_PATH"] || (File.read(config)[/^BUNDLE_PATH: "?(.+?)"?$/, 1] if File.file?(config))
      path && File.expand_path(path, gemfile_directory)
    end

    def locked_gems
      File.read("#{gemfile}.lock").split(/^(?=\S)/).grep(/\A(GEM|PATH|GIT)\s/).flat_map do |section|
        options = section.scan(/^  (\w+): (.+?)\r?$/).to_h
        section.scan(/^    (\S+) \(([^-)]+)/).map { |name, version| Locked.new(name, version, section[/\w+/], options) }
      end
    end

    # A gem has one entry for each platform. Only the gems that a program requires have to be installed.
    def activate(variants)
      locked = variants.first
      spec = locked.source == "GEM" ? Gem::Specification.find_all_by_name(locked.name, locked.version).first : checkout(locked)
      return spec.activate(dependencies: false) if spec
      Gem::Specification.all.reject! { _1.name == locked.name }
    end

    def checkout(locked)
      remote, revision = locked.options.values_at("remote", "revision")
      places =
        if locked.source == "PATH" then [File.expand_path(remote, gemfile_directory)]
        else Gem.path.map { File.join(_1, "bundler/gems", "#{File.basename(remote, ".git")}-#{revision[0, 12]}") }
        end
      file = places.flat_map { |place| Dir.glob("{,*/}#{locked.name}.gemspec", base: place).map { File.join(place, _1) } }.first
      file && Gem::Specification.load(file)&.tap { _1.full_gem_path = File.dirname(file) }
    end
  end
end
