require "digest"
require "digest/bubblebabble"
require "cgi/escape"
require "erb"

[Digest::MD5, Digest::SHA1, Digest::RMD160, Digest::SHA256, Digest::SHA384, Digest::SHA512, Digest::SHA2].each do |algorithm|
  digest = algorithm.new << "é"
  copy = digest.dup.update("more")
  p [digest, digest == algorithm.hexdigest("é"), copy.base64digest, copy.size, copy.block_length, copy.reset == algorithm.new]
end
p Digest::MD5.bubblebabble("a")
p CGI.escapeHTML(%(<a href="x">'é'&</a>)), CGI.escape("a b*é~"), CGI.escapeURIComponent("a b/"), CGI.unescape("a+%C3%A9")
p CGI.escapeHTML("<".encode("UTF-16LE")), ERB::Util.h(:"<"), ERB::Util.h(nil)
