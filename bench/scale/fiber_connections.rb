# Serves 10,000 loopback connections at once, with a fiber for each.
require "rutile/scheduler"
require_relative "support/echo"

serve_clients do |server|
  Fiber.schedule { COUNT.times { server.accept.then { |socket| Fiber.schedule { echo(socket) } } } }
  Fiber.scheduler.run
end
