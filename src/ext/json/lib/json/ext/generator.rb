require "json/ext/generator.so"
require "json/ext/generator/state"
