def attempt
  yield.inspect
rescue StandardError => error
  "#{error.class}: #{error.message}"
end

time = Time.new(2024, 2, 29, 13, 5, 9.25r, "+05:30")
p time, time.to_a, time.getutc, time + 0.5, time - 86_400, time - Time.utc(2024), time.to_r, time.round, time.ceil(1), time.iso8601(3)
p Time.at(1.1, in: "Z"), Time.at(-1, 5, :millisecond, in: -3601), Time.utc(1999, "dec", 31, 24), Time.utc(-44, 3, 15), Time.utc(10**12).wday
p Time.new("2020-12-25 00:56:17.5 +09:00"), time <=> time + 1, time == time.getutc, { time => 1 }[time.getutc], time.thursday?
p((time in { year: 2024, month: ..2 }))

letters = [*"A".."Z", *"a".."z", "%", "+"]
[time, Time.utc(-1, 1, 1), Time.new(2021, 1, 3, 0, 0, 0, -1830)].each do |moment|
  ["", "-", "_", "^", "#", "010", "_7"].each { |flags| p moment.strftime(letters.map { "%#{flags}#{it}" }.join("|")) }
  p moment.strftime("%:z %::z %:::z %10:z %_10z %-:z %Ey %Od %E %3N  %12N")
end

ENV["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
p Time.local(2023, 3, 12, 2, 30), Time.local(2023, 11, 5, 1, 30), Time.local(0, 30, 1, 5, 11, 2023, nil, nil, false, nil)
p [Time.at(1_690_000_000), Time.at(1_700_000_000)].map { [it.to_s, it.zone, it.dst?] }
p Marshal.load(Marshal.dump(Time.at(1_690_000_000, 1234.5r, :nsec))).then { [it, it.zone] }

zone = Object.new
def zone.utc_to_local(time) = time + 7200
def zone.local_to_utc(time) = time - 7200
def zone.abbr(_) = "TWO"
p (Time.new(2020, 1, 1, 0, 0, 0, zone) + 60).strftime("%F %T %z %Z")

puts attempt { Time.utc(2020, 13) }, attempt { Time.utc(2020, 1, 32) }, attempt { Time.new(2020, 1, 1, 0, 0, 0, "+25:00") }
puts attempt { Time.at("1") }, attempt { Time.at(nil) }, attempt { time + time }, attempt { time < 1 }, attempt { Time.new("2020-01-01") }
puts attempt { time.localtime("x") }, attempt { time.freeze.utc }
