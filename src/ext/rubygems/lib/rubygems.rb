# frozen_string_literal: true

require "rbconfig"
require "rubygems/errors"

# Finds and activates gems that `gem` or Bundler has installed. It installs nothing.
module Gem
  # The release whose interface this follows. Gems compare it to decide what they may call.
  VERSION = "4.0.3"

  %w[Dependency Deprecate Installed Lockfile Platform Requirement Specification Text Version].each do |name|
    autoload name, "rubygems/#{name.downcase}"
  end

  # The stubs of libraries that have left the standard library ask how far out their warning should point.
  module BUNDLED_GEMS
    def self.uplevel = 0
  end

  @loaded_specs = {}
  @activation = Mutex.new

  class << self
    attr_reader :loaded_specs

    def ruby = RbConfig.ruby
    def ruby_version = Version.new(RUBY_VERSION)
    def ruby_engine = RUBY_ENGINE
    def ruby_api_version = RbConfig::CONFIG["ruby_version"]
    def rubygems_version = Version.new(VERSION)
    def target_rbconfig = RbConfig::CONFIG
    def win_platform? = false
    def java_platform? = false
    def platforms = [Platform::RUBY, Platform.local]
    def user_home = Dir.home
    def suffixes = ["", ".rb", ".so"]
    def load_yaml = require("yaml")
    def location_of_caller(depth = 1) = caller_locations(depth + 1, 1).first.then { [_1.path, _1.lineno] }
    def source_date_epoch = Time.at(Integer(ENV["SOURCE_DATE_EPOCH"] || 315_619_200)).utc.freeze

    # The directories that gems are installed under.
    def path = Installed.homes
    def dir = path.first || user_dir
    def default_dir = dir
    def default_path = Installed.default_homes
    def user_dir = File.join(user_home, ".local/share/gem/ruby", ruby_api_version)
    def bindir(home = dir) = File.join(home, "bin")

    def clear_paths = Installed.forget
    alias refresh clear_paths

    def use_paths(home, *others)
      clear_paths
      path.replace([home, *others].flatten.compact.map { File.expand_path(_1) })
    end

    # The files that match in the load path, and then in the newest version of each other gem.
    def find_files(glob, check_load_path = true)
      others = Installed.all.uniq(&:name).reject { loaded_specs.key?(_1.name) || Installed.shipped?(_1.name) }
      files_matching(glob, (check_load_path ? $LOAD_PATH : []) + others.flat_map(&:full_require_paths))
    end
    alias find_latest_files find_files

    def find_files_from_load_path(glob) = files_matching(glob, $LOAD_PATH)

    def bin_path(name, executable, *requirements)
      return shipped_executable(executable) if name == "bundler"
      spec = Specification.find_by_name(name, *requirements)
      spec.executables.include?(executable) or raise GemNotFoundException, "can't find executable #{executable} for gem #{name}"
      spec.bin_file(executable)
    end

    # What the commands that `gem install` writes call.
    def activate_bin_path(name, executable, *requirements)
      gem(name, *requirements)
      bin_path(name, executable, *requirements)
    end

    def use_gemdeps(gemfile = ENV["RUBYGEMS_GEMDEPS"])
      return unless gemfile
      ENV["BUNDLE_GEMFILE"] ||= File.expand_path(gemfile) unless gemfile == "-"
      require "bundler/setup"
    end

    # `rutile -S` calls this for a command that is not on the PATH. It gives the script, with its gem activated.
    def activate_executable(command)
      owner = Installed.likely_first(command).find { _1.name != "bundler" && _1.executable?(command) }
      owner ? activate_bin_path(owner.name, command) : shipped_executable(command)
    end

    # `require` calls this for a feature that is not in the load path, and tries again if it gives true.
    def try_activate(feature)
      exclusively do
        owner = Installed.likely_first(feature).find { |gem| may_supply?(gem, feature) } or next false
        loaded_specs.key?(owner.name) || Specification.activate_newest(Installed.named(owner.name).select { may_supply?(_1, feature) }.filter_map(&:to_spec))
      end
    end

    # One thread at a time chooses versions. `try_lock` works in a trap handler too.
    def exclusively
      return yield if @activation.owned?
      begin
        @activation.try_lock || @activation.lock
        yield
      ensure
        @activation.unlock if @activation.owned?
      end
    end

    # What `require` adds to its LoadError, or nil.
    def reason_for_missing(feature)
      native = Installed.all.find { _1.native_extension?(feature) }
      return "the gem #{native.name} needs a C extension, which rutile cannot load" if native
      absent = Installed.lockfile&.gems&.find { _1.name.tr("-", "/") == feature.tr("-", "/") && Installed.named(_1.name).empty? }
      "#{absent.name} #{absent.version} is in #{Installed.lockfile.path} but is not installed" if absent
    end

    private

    # Another thread may have activated the gem since `require` looked.
    def may_supply?(gem, feature)
      active = loaded_specs[gem.name]
      gem.name != "bundler" && (active.nil? || active.version == gem.version) && gem.contains_requirable_file?(feature)
    end

    def files_matching(glob, directories)
      directories.flat_map { |base| Dir.glob("#{glob}{,.rb}", base:).map { File.expand_path(_1, base) } }.select { File.file?(_1) }.uniq
    end

    def shipped_executable(command)
      script = File.join(__dir__, "rubygems/exe/#{command.sub(/\Abundler\z/, "bundle")}.rb")
      script if File.file?(script)
    end
  end
end

module Kernel
  # Activates the newest installed version that meets the requirements. False if there is nothing to do.
  private def gem(name, *requirements)
    name, requirements = name.name, [name.requirement] if name.respond_to?(:requirement)
    Gem.exclusively do
      matching = Gem::Specification.find_all_by_name(name, *requirements)
      next false if matching.any?(&:activated?) || (matching.empty? && Gem::Installed.shipped?(name))
      raise Gem::Specification.missing(name, Gem::Requirement.create(*requirements)) if matching.empty?
      Gem::Specification.activate_newest(matching)
    end
  end
end
