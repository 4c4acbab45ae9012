require "digest"
require "digest/rmd160.so"
