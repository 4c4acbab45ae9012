# frozen_string_literal: true

require "rake"
Rake.application.run
