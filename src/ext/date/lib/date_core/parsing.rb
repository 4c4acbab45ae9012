# frozen_string_literal: true
# shareable_constant_value: experimental_everything

class Date
  autoload :Zones, "date_core/zones"
  autoload :FreeForm, "date_core/free_form"
  autoload :StandardForms, "date_core/standard_forms"
  private_constant :Zones, :FreeForm, :StandardForms

  # Makes a date from the parts that a parser found, taking any leading ones that are missing from today.
  module Fragments
    TIME = %i[hour min sec].freeze
    # Each way to name a day, with the parts that it uses and their least values.
    SCHEMES = {
      time: {},
      ordinal: { year: nil, yday: 1 },
      civil: { year: nil, mon: 1, mday: 1 },
      commercial: { cwyear: nil, cweek: 1, cwday: 1 },
      weekday: { wday: 0 },
      sunday_week: { year: nil, wnum0: 0, wday: 0 },
      monday_week: { year: nil, wnum1: 0, wday: 1 }
    }.each_value(&:freeze).freeze

    module_function

    # The day and the seconds into it.
    def resolve(parts, start, with_time)
      raise Error, "invalid date" if parts.nil?

      if parts[:seconds]
        days, seconds = (parts[:seconds] + (parts[:offset] || 0)).divmod(Calendar::DAY)
        return [Calendar::UNIX_EPOCH + days, seconds]
      end
      hour, minute, second = parts[:hour] || 0, parts[:min] || 0, parts[:sec] || 0
      seconds = hour * 3600 + minute * 60 + [second, 59].min
      raise Error, "invalid date" if with_time && (minute > 59 || second > 60 || seconds > Calendar::DAY)

      [Arguments.existing(day(parts, start, with_time)), seconds + (parts[:sec_fraction] || 0)]
    end

    def day(parts, start, with_time)
      year, mon, mday = parts[:year], parts[:mon], parts[:mday]
      return Calendar.civil_day(year, mon, mday, start) if year && mon && mday

      parts = { wday: parts[:cwday] % 7 }.merge(parts) if parts[:cwday] && (parts[:wnum0] || parts[:wnum1])
      parts = { cwday: (parts[:wday] - 1) % 7 + 1 }.merge(parts) if parts[:wday] && parts[:cweek]
      scheme, least = SCHEMES.max_by { |_, fields| fields.count { |name, _| parts[name] } }
      return (Date.today.jd if with_time && TIME.any? { |name| parts[name] }) if scheme == :time

      leading = least.keys.take_while { |name| !parts[name] }
      values = least.map { |name, value| parts[name] || (leading.include?(name) ? current(name) : value) }
      case scheme
      when :ordinal then Calendar.ordinal_day(*values, start)
      when :civil then Calendar.civil_day(*values, start)
      when :commercial then Calendar.commercial_day(*values, start)
      when :weekday then Date.today.then { |today| today.jd - today.wday + values[0] }
      else Calendar.numbered_week_day(*values, scheme == :sunday_week ? 0 : 1, start)
      end
    end

    def current(name) = name.start_with?("wnum") ? Date.today.strftime(name == :wnum0 ? "%U" : "%W").to_i : Date.today.public_send(name)
  end
  private_constant :Fragments

  class << self
    def _parse(string, complete = true, limit: 128)
      string = limited(string, limit)
      usual_parts(string) || FreeForm.new(string).parse(complete)
    end

    def parse(string = "-4712-01-01", complete = true, start = ITALY, limit: 128)
      from_parts(_parse(string, complete, limit:), start)
    end

    def _strptime(string, format = "%F")
      parts = read_format(text(string), text(format))
      parts[:offset] = Zones.offset(parts[:zone]) if parts&.key?(:zone)
      parts
    end

    def strptime(string = "-4712-01-01", format = "%F", start = ITALY) = from_parts(_strptime(string, format), start)

    { iso8601: :iso8601, rfc3339: :rfc3339, xmlschema: :xmlschema, rfc2822: :rfc2822, rfc822: :rfc2822,
      httpdate: :httpdate, jisx0301: :jisx0301 }.each do |name, form|
      class_eval <<~RUBY, __FILE__, __LINE__ + 1
        def _#{name}(string, limit: 128) = string.nil? ? {} : StandardForms.#{form}(limited(string, limit))

        def #{name}(string = (absent = true), start = ITALY, limit: 128) = absent ? jd(0) : from_parts(_#{name}(string, limit:), start)
      RUBY
    end

    private

    # What FreeForm would make of the form that most dates have.
    def usual_parts(string)
      return unless (match = /\A(\d{4})-(\d\d)-(\d\d)(?:[ T](\d\d):(\d\d):(\d\d)(?:\.(\d+))?(?: ?(Z|UTC|[-+]\d\d:?\d\d))?)?\z/.match(string))
      return { year: match[1].to_i, mon: match[2].to_i, mday: match[3].to_i } unless match[4]

      parts = { hour: match[4].to_i, min: match[5].to_i, sec: match[6].to_i }
      parts[:sec_fraction] = Rational(match[7].to_i, 10**match[7].size) if match[7]
      parts[:zone] = match[8] if match[8]
      parts[:year], parts[:mon], parts[:mday] = match[1].to_i, match[2].to_i, match[3].to_i
      parts[:offset] = Zones.offset(match[8]) if match[8]
      parts
    end

    def text(given)
      string = String === given ? given : String.new(given)
      string.encoding.ascii_compatible? ? string : raise(ArgumentError, "invalid string (not ASCII compatible)")
    end

    def limited(given, limit)
      string = text(given)
      limit && string.bytesize > limit ? raise(ArgumentError, "string length (#{string.bytesize}) exceeds the limit #{limit}") : string
    end

    def from_parts(parts, start) = on_day(Fragments.resolve(parts, start = Arguments.start(start), false)[0], start)
  end
end

class DateTime
  class << self
    def _strptime(string, format = "%FT%T%z") = super
    def strptime(string = "-4712-01-01T00:00:00+00:00", format = "%FT%T%z", start = Date::ITALY) = super

    private

    def from_parts(parts, start)
      day, seconds = Fragments.resolve(parts, start = Arguments.start(start), true)
      jd(day, 0, 0, 0, Rational(parts[:offset] || 0, 86_400), start) + seconds.to_r / 86_400
    end
  end
end
