# Prints the programs in races/ that are judged wrongly. One process does them all, to save starting seventy.
paths = Dir[File.join(__dir__, "races/*.rb")]
wrong = paths.reject do |path|
  planted = path.end_with?(".bug.rb")
  limits = { max_schedules: planted ? 20_000 : 20, max_steps: 50_000, preemptions: 10, time_limit: 250 }
  # A wrapper gives each run classes of its own, but would hide top-level methods from a Ractor.
  Rutile.explore(**limits) { load(path, !File.basename(path).start_with?("ractor")) }
  !planted
rescue Rutile::ScheduleError
  planted
end
wrong.each { puts File.basename(it) }
puts "#{paths.size} programs"
