# Serves 10,000 loopback connections at once, with a thread for each.
require_relative "support/echo"

serve_clients do |server|
  Array.new(COUNT) { Thread.new(server.accept) { |socket| echo(socket) } }.each(&:join)
end
