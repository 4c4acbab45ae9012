require "digest"
require "digest/md5.so"
