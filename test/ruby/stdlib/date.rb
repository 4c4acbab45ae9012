require "date"
require "time"

def attempt
  p yield
rescue ArgumentError, TypeError => error
  puts "#{error.class}: #{error.message}"
end

["2001-02-03", "20010203", "3rd Feb 2001", "Sat Aug 28 21:45:09 JST 1999", "1999-05-23T21:34:56.123Z", "H11.05.23", "10/5/1999",
 "23.5.1999", "May 1999", "2001-W05-6", "2001-034", "19990523T235500.5+0900", "Oct. 5th, 1999 at 4:05 p.m. Eastern Standard Time",
 "5 Nov 07", "08-DEC-0088", "Feb 4, 12 BC", "12/25", "10h20m30s", "nothing"].each { |text| p Date._parse(text).sort.to_h }

[["2001 04 6", "%Y %U %w"], ["2001-W05-6", "%G-W%V-%u"], ["03feb01", "%d%b%y"], ["20010203", "%Y%m%d"], ["1234567", "%Q"],
 ["2001 034 1:02 PM +09:00", "%Y %j %I:%M %p %z"], ["x", "%Y"]].each { |args| attempt { DateTime.strptime(*args) } }

day = Date.new(2001, 1, 31)
moment = DateTime.new(2001, 2, 3, 4, 5, 6.5r, "+09:00")
[day, moment, Date.new(1582, 10, 4), Date.new(-1, 12, -1), Date.new(2020, 12, 31), Date.new(1900, 2, 29, Date::JULIAN)].each do |date|
  p %i[itself ajd yday wday cweek cwyear leap? succ day_fraction httpdate jisx0301 to_datetime julian].map { date.public_send(it) }
  p [date >> 1, date - day, date + 1.25r, date.strftime("%+ %Q %U %-d %^a %4N"), Marshal.load(Marshal.dump(date)) == date]
end

%w[iso8601 rfc3339 xmlschema rfc2822 httpdate jisx0301].each { |form| p DateTime.public_send(form, moment.public_send(form)) }
p (day..day + 2).map(&:day), { day => 1 }[Date.new(2001, 1, 31)], Date.commercial(2020, -1, -1), Date.ordinal(2020, -1)
p moment.new_offset("-03:30").iso8601(3), moment.to_time, Time.parse("2020-01-02 03:04:05 +0100"), Time.utc(2020, 1, 2).to_date
attempt { Date.new(2001, 2, 29) }
attempt { Date.new(1582, 10, 10) }
attempt { Date.new("1") }
attempt { Date.parse("x" * 200) }
attempt { day + "1" }
p Date.new(2001, 2, 3).strftime("%d is 100%"), Date._parse("23-05-'99"), Date._iso8601("---03T040506Z").sort
