require "digest"
require "digest/sha1.so"
