require "strscan.so"
require "strscan/strscan"
