# frozen_string_literal: true

require "bundler"
Bundler.setup
