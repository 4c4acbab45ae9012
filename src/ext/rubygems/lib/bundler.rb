# frozen_string_literal: true

require "rubygems"

# Activates the versions that a Gemfile.lock records. Resolving and installing are left to CRuby's Bundler.
module Bundler
  VERSION = Gem::VERSION

  autoload :Gemfile, "bundler/gemfile"

  class BundlerError < StandardError; end
  class GemfileNotFound < BundlerError; end
  class LockfileError < BundlerError; end

  # `bundle exec` saves each variable that it changes under this prefix.
  SAVED = "BUNDLER_ORIG_"
  private_constant :SAVED

  ORIGINAL_ENV = ENV.to_h.then do |now|
    saved = now.select { |name, _| name.start_with?(SAVED) }
    now.except(*saved.keys).merge(saved.transform_keys { _1.delete_prefix(SAVED) })
       .reject { |_, value| value == "BUNDLER_ENVIRONMENT_PRESERVER_INTENTIONALLY_NIL" }.freeze
  end

  class << self
    def root = Pathname.new(lockfile.root)
    def default_gemfile = Pathname.new(lockfile.gemfile)
    def default_lockfile = Pathname.new(lockfile.path)

    # Only the gems that a program requires have to be installed, so every group is set up.
    def setup(*_groups)
      return self if @is_set_up
      raise LockfileError, "#{lockfile.path} contains merge conflicts" if lockfile.conflicted?
      Gem::Installed.restrict_to(lockfile)
      lockfile.gems.each { Gem::Installed.named(_1.name).first&.to_spec&.then { activate(it) } }
      ENV["BUNDLE_GEMFILE"] = lockfile.gemfile
      @is_set_up = true
      self
    end

    def require(*groups)
      setup
      wanted = (groups.empty? ? [:default] : groups.flatten.map(&:to_sym)) - lockfile.setting("WITHOUT").to_s.split(/[: ]/).map(&:to_sym)
      Gemfile.read(lockfile.gemfile).select { _1.groups.intersect?(wanted) }.each(&:load)
    end

    def original_env = ORIGINAL_ENV.dup
    def unbundled_env = original_env.reject { |name, _| name.start_with?("BUNDLE_") }
    def with_original_env(&) = with_env(original_env, &)
    def with_unbundled_env(&) = with_env(unbundled_env, &)

    private

    def lockfile = @lockfile ||= Gem::Lockfile.find || raise(GemfileNotFound, "Could not locate Gemfile.lock")

    def activate(spec)
      active = Gem.loaded_specs[spec.name]
      return spec.add_to_load_path if active.nil? || spec.activated?
      raise Gem::LoadError, "#{active.full_name} is already active, but #{lockfile.path} has #{spec.full_name}"
    end

    def with_env(variables)
      before = ENV.to_h
      ENV.replace(variables)
      yield
    ensure
      ENV.replace(before)
    end
  end
end
