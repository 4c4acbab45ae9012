# Run with CRuby 4.0 from this folder, to record its listings again.
require "open3"

def listing(*args) = Open3.capture3(RbConfig.ruby, "--dump=insns", *args).first

File.write("fixtures/snippets.cruby", File.foreach("fixtures/snippets.txt", chomp: true).map { listing("-e", it) }.join("\f\n"))
Dir.chdir("fixtures") do
  File.write("features.cruby", listing("features.rb"))
  File.write("features.expected", Open3.capture2(RbConfig.ruby, "features.rb").first)
  File.write("tree.cruby", Open3.capture2(RbConfig.ruby, "--dump=parsetree", "tree.rb").first)
end
