# frozen_string_literal: true

action, command = ARGV.shift(2)
abort "rutile has only `bundle exec COMMAND`. Use CRuby's Bundler to install and update gems." unless action == "exec" && command

require "bundler"
begin
  Bundler.setup
rescue Bundler::BundlerError => error
  abort error.message
end
ENV["RUBYOPT"] = "-rbundler/setup #{ENV["RUBYOPT"]}".strip
exec(Gem.ruby, *ARGV) if %w[ruby rutile].include?(command)
script = File.file?(command) && command.include?("/") ? command : Gem.activate_executable(command)
abort "bundler: command not found: #{command}" unless script
load($0 = script)
