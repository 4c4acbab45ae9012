# frozen_string_literal: true
# shareable_constant_value: experimental_everything

class Date
  module Arguments
    REFORMS = (2_298_874..2_426_355).freeze

    module_function

    def start(given)
      return given if given.equal?(ITALY)

      start = Float(given.is_a?(Numeric) ? given : raise(TypeError, "no implicit conversion to float from #{given.class}"))
      return start if start.infinite? || REFORMS.cover?(start)

      warn("invalid start is ignored", uplevel: 2) if $VERBOSE
      ITALY
    end

    def whole(value, name) = value.is_a?(Integer) ? value : numeric(value, name).floor
    def numeric(value, name) = value.is_a?(Numeric) ? value : raise(TypeError, "invalid #{name} (not numeric)")
    def integers?(*values) = values.all? { |value| value.respond_to?(:to_int) }
    def existing(jd) = jd || raise(Error, "invalid date")

    def civil(year, month, day, start)
      existing(Calendar.civil_day(whole(year, "year"), whole(month, "month"), whole(day, "day"), start))
    end

    def ordinal(year, yday, start) = existing(Calendar.ordinal_day(whole(year, "year"), whole(yday, "yday"), start))

    def commercial(year, week, weekday, start)
      existing(Calendar.commercial_day(whole(year, "year"), whole(week, "cweek"), whole(weekday, "cwday"), start))
    end
  end
  private_constant :Arguments

  def initialize(year = -4712, month = 1, day = 1, start = ITALY)
    start = Arguments.start(start)
    assign(Arguments.civil(year, month, day, start), 0, 0, 0, start)
    add_fraction(day % 1) unless day.is_a?(Integer)
  end

  # `civil` does not run a subclass's `initialize`.
  private alias_method :initialize_civil, :initialize

  class << self
    def civil(*args) = allocate.tap { |date| date.__send__(:initialize_civil, *args) }

    def jd(jd = 0, start = ITALY)
      date = on_day(Arguments.whole(jd, "jd"), Arguments.start(start))
      jd.is_a?(Integer) ? date : date + jd % 1
    end

    def ordinal(year = -4712, yday = 1, start = ITALY)
      on_day(Arguments.ordinal(year, yday, start = Arguments.start(start)), start)
    end

    def commercial(year = -4712, week = 1, weekday = 1, start = ITALY)
      on_day(Arguments.commercial(year, week, weekday, start = Arguments.start(start)), start)
    end

    def today(start = ITALY)
      now = Time.now
      on_day(Calendar.from_civil(now.year, now.month, now.day, GREGORIAN), Arguments.start(start))
    end

    def valid_civil?(year, month, day, start = ITALY) = valid?(:civil_day, start, year, month, day)
    alias valid_date? valid_civil?
    def valid_ordinal?(year, yday, start = ITALY) = valid?(:ordinal_day, start, year, yday)
    def valid_commercial?(year, week, weekday, start = ITALY) = valid?(:commercial_day, start, year, week, weekday)
    def valid_jd?(jd, _start = ITALY) = Arguments.integers?(jd)

    def gregorian_leap?(year) = julian_leap?(year) && (year % 100 != 0 || year % 400 == 0)
    alias leap? gregorian_leap?
    def julian_leap?(year) = Arguments.numeric(year, "year") % 4 == 0

    private

    def on_day(jd, start) = allocate.__send__(:assign, jd, 0, 0, 0, start)

    def valid?(finder, start, *parts)
      Arguments.integers?(*parts) && !Calendar.__send__(finder, *parts.map(&:to_int), Arguments.start(start)).nil?
    end
  end

  private def add_fraction(days) = marshal_load((self + days).marshal_dump)
end
