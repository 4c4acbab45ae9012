require "etc"

p Etc.sysconf(Etc::SC_CLK_TCK), Etc.sysconf(Etc::SC_PAGESIZE) % 4096, Etc.sysconf(Etc::SC_NPROCESSORS_ONLN) >= Etc.nprocessors
p Etc.sysconf(Etc::SC_VERSION) >= 200_112, Etc.confstr(Etc::CS_PATH).include?("/bin")
File.open(__FILE__) { p it.pathconf(Etc::PC_PIPE_BUF) >= 512 }
[-> { Etc.sysconf(-1) }, -> { Etc.confstr(-1) }, -> { $stdin.pathconf(-1) }, -> { Etc.sysconf("1") }].each do |call|
  call.call
rescue StandardError => error
  p error.class
end
