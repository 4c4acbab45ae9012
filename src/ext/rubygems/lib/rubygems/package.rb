# frozen_string_literal: true

require "rubygems"

# Only the classes that read and write tar files, which programs use for their own archives.
class Gem::Package
  class Error < Gem::Exception; end
  class NonSeekableIO < Error; end
  class TarInvalidError < Error; end
  class TooLongFileName < Error; end
end

require "rubygems/package/tar_header"
require "rubygems/package/tar_reader"
require "rubygems/package/tar_writer"
