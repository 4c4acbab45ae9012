# frozen_string_literal: true

require "zlib/codec.so"

module Zlib
  private_constant :Codec

  VERSION = "3.2.3"
  ZLIB_VERSION = Codec.version.freeze

  NO_COMPRESSION, BEST_SPEED, BEST_COMPRESSION, DEFAULT_COMPRESSION = 0, 1, 9, -1
  DEFAULT_STRATEGY, FILTERED, HUFFMAN_ONLY, RLE, FIXED = 0, 1, 2, 3, 4
  NO_FLUSH, SYNC_FLUSH, FULL_FLUSH, FINISH = 0, 2, 3, 4
  MAX_WBITS, DEF_MEM_LEVEL, MAX_MEM_LEVEL = 15, 8, 9
  BINARY, ASCII, TEXT, UNKNOWN = 0, 1, 1, 2
  %i[MSDOS AMIGA VMS UNIX VMCMS ATARI OS2 MACOS ZSYSTEM CPM TOPS20 WIN32 QDOS RISCOS].each_with_index do |name, code|
    const_set(:"OS_#{name}", code)
  end
  OS_CODE, OS_UNKNOWN = OS_UNIX, 255

  class Error < StandardError; end
  %i[StreamEnd NeedDict DataError StreamError MemError BufError VersionError InProgressError].each do |name|
    const_set(name, Class.new(Error))
  end

  class << self
    def deflate(...) = Deflate.deflate(...)
    def inflate(...) = Inflate.inflate(...)

    def gzip(string, level: nil, strategy: nil)
      writer = GzipWriter.new(StringIO.new("".b), level, strategy)
      writer.write(string.to_str)
      writer.finish.string
    end

    def gunzip(string) = GzipReader.wrap(StringIO.new(string), external_encoding: Encoding::BINARY, &:read)
  end

  module_function

  def zlib_version = ZLIB_VERSION.dup
  def crc_table = Array.new(256) { |byte| Codec.crc32(byte.chr, 0xffffffff) ^ 0xffffffff }

  def crc32(data = nil, initial = nil)
    data.nil? ? 0 : Codec.crc32(IO === data ? data.read : data, initial || 0)
  end

  def adler32(data = nil, initial = nil)
    data.nil? ? 1 : Codec.adler32(IO === data ? data.read : data, initial || 1)
  end

  # A CRC is linear, so running the first one over zeros shifts it past the second part.
  def crc32_combine(first, second, length)
    zeros = "\0" * length
    Codec.crc32(zeros, first) ^ Codec.crc32(zeros, 0) ^ second
  end

  def adler32_combine(first, second, length)
    low = (first & 0xffff) - 1
    ((first >> 16) + (second >> 16) + length * low) % 65_521 << 16 | (low + (second & 0xffff)) % 65_521
  end
end

require "stringio"
require "zlib/streams"
require "zlib/gzip"
