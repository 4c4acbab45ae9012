require "fileutils"
require "rbconfig"
require "tmpdir"

def install(home, name, version, source, depends_on: nil)
  FileUtils.mkdir_p(["#{home}/specifications", "#{home}/gems/#{name}-#{version}/lib"])
  File.write("#{home}/gems/#{name}-#{version}/lib/#{name}.rb", source)
  File.write("#{home}/specifications/#{name}-#{version}.gemspec", <<~RUBY)
    Gem::Specification.new do |s|
      s.name = "#{name}"
      s.version = "#{version}"
      s.summary = "A fixture"
      s.authors = ["rutile"]
      s.require_paths = ["lib"]
      s.specification_version = 4
      #{"s.add_runtime_dependency(*#{depends_on.inspect})" if depends_on}
    end
  RUBY
end

p Gem::Version.new("1.10") > Gem::Version.new("1.9"), Gem::Requirement.new("~> 1.2").satisfied_by?(Gem::Version.new("2"))

Dir.mktmpdir do |home|
  %w[1.2.0 1.10.0 2.0.0].each { install(home, "base", _1, "puts 'base #{_1}'") }
  install(home, "app", "1.0.0", "require 'base'", depends_on: ["base", ["~> 1.0"]])
  File.write("#{home}/Gemfile", "gem 'base'\n")
  File.write("#{home}/Gemfile.lock", <<~LOCK)
    GEM
      specs:
        base (1.2.0)

    PLATFORMS
      ruby

    DEPENDENCIES
      base
  LOCK

  [
    "require 'base'",
    "require 'app'; p Gem.loaded_specs['base'].version.to_s",
    "gem 'base', '< 1.5'; require 'app'",
    "begin; gem 'base', '> 5'; rescue Gem::LoadError; puts 'no such version'; end",
    "begin; require 'absent'; rescue LoadError => e; puts e.message; end",
    "require 'bundler/setup'; require 'base'",
  ].each do |program|
    print IO.popen({ "GEM_HOME" => home, "GEM_PATH" => nil }, [RbConfig.ruby, "-e", program], chdir: home, &:read)
  end
end
