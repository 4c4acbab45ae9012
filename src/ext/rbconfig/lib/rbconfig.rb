# frozen_string_literal: false

require "rbconfig/paths.so"

module RbConfig
  TOPDIR = File.dirname(EXECUTABLE)
  DESTDIR = ""

  cpu, os = RUBY_PLATFORM.split("-", 2)
  major, minor, teeny = RUBY_VERSION.split(".")
  name = File.basename(EXECUTABLE)

  CONFIG = {
    "DESTDIR" => DESTDIR, "prefix" => TOPDIR, "exec_prefix" => TOPDIR, "bindir" => TOPDIR,
    "libdir" => "#{TOPDIR}/lib", "datadir" => "#{TOPDIR}/share", "mandir" => "#{TOPDIR}/share/man", "sysconfdir" => "/etc",
    "topdir" => LIBRARY, "rubylibprefix" => LIBRARY, "rubylibdir" => LIBRARY, "archdir" => LIBRARY, "rubyarchdir" => LIBRARY,
    "sitedir" => "#{LIBRARY}/site_ruby", "sitelibdir" => "#{LIBRARY}/site_ruby", "sitearchdir" => "#{LIBRARY}/site_ruby",
    "vendordir" => "#{LIBRARY}/vendor_ruby", "vendorlibdir" => "#{LIBRARY}/vendor_ruby",
    "MAJOR" => major, "MINOR" => minor, "TEENY" => teeny, "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "ruby_version" => "#{major}.#{minor}.0", "RUBY_API_VERSION" => "#{major}.#{minor}", "RUBY_PROGRAM_VERSION" => RUBY_VERSION.dup,
    "ruby_install_name" => name, "RUBY_INSTALL_NAME" => name, "RUBY_BASE_NAME" => name, "RUBY_SO_NAME" => name,
    "arch" => RUBY_PLATFORM.dup, "sitearch" => RUBY_PLATFORM.dup, "host_vendor" => "unknown",
    "EXEEXT" => "", "OBJEXT" => "o", "LIBEXT" => "a", "DLEXT" => "so", "SOEXT" => "so", "EXECUTABLE_EXTS" => "",
    "ENABLE_SHARED" => "no", "CROSS_COMPILING" => "no", "configure_args" => "",
    "PATH_SEPARATOR" => ":", "NULLCMD" => ":", "SHELL" => "/bin/sh",
  }
  %w[build host target].each do |role|
    CONFIG.update(role => "#{cpu}-unknown-#{os}", "#{role}_cpu" => cpu.dup, "#{role}_os" => os.dup)
  end
  MAKEFILE_CONFIG = CONFIG.transform_values(&:dup)

  def self.expand(text, config = CONFIG)
    text.replace(text.gsub(/\$[({](\w+)[)}]/) { |reference| config.fetch($1, reference) })
  end

  def self.ruby = File.join(CONFIG["bindir"], CONFIG["ruby_install_name"])
end

CROSS_COMPILING = nil unless defined?(CROSS_COMPILING)
