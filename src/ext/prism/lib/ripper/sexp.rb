# frozen_string_literal: true

require "ripper"
