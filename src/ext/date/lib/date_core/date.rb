# frozen_string_literal: true
# shareable_constant_value: experimental_everything

# A day, a time within it and an offset from UTC. All the fields are local.
class Date
  include Comparable

  class Error < ArgumentError; end

  names = ->(list) { list.map { |name| name&.encode(Encoding::US_ASCII).freeze }.freeze }
  MONTHNAMES = names.([nil, *%w[January February March April May June July August September October November December]])
  ABBR_MONTHNAMES = names.(MONTHNAMES.map { |name| name&.slice(0, 3) })
  DAYNAMES = names.(%w[Sunday Monday Tuesday Wednesday Thursday Friday Saturday])
  ABBR_DAYNAMES = names.(DAYNAMES.map { |name| name[0, 3] })

  def self.allocate = super.__send__(:assign, 0, 0, 0, 0, ITALY)

  attr_reader :jd, :year, :month, :day
  alias mon month
  alias mday day

  def start = @start.to_f
  def wday = (@jd + 1) % 7
  def yday = @jd - Calendar.first_day(@year, 1, @start) + 1
  def mjd = @jd - 2_400_001
  def ld = @jd - 2_299_160
  def ajd = Rational(instant, Calendar::DAY * Calendar::BILLION) - Rational(1, 2)
  def amjd = ajd - Rational(4_800_001, 2)
  def day_fraction = @seconds == 0 && @nanoseconds == 0 && !is_a?(DateTime) ? 0 : (@seconds + sec_fraction) / Calendar::DAY

  def cwday = @jd % 7 + 1
  def cwyear = (@year + 1).downto(@year - 1).find { |year| Calendar.first_monday(year, @start) <= @jd }
  def cweek = (@jd - Calendar.first_monday(cwyear, @start)) / 7 + 1

  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6

  def julian? = @jd < @start
  def gregorian? = !julian?
  def leap? = gregorian? ? Date.gregorian_leap?(@year) : Calendar.to_civil(Calendar.from_civil(@year, 3, 1, @start) - 1, @start)[2] == 29

  def new_start(start = ITALY) = dup.assign(@jd, @seconds, @nanoseconds, @offset, Arguments.start(start))
  def italy = new_start(ITALY)
  def england = new_start(ENGLAND)
  def julian = new_start(JULIAN)
  def gregorian = new_start(GREGORIAN)

  def +(other)
    return moved_to(@jd + other) if other.is_a?(Integer)
    raise TypeError, "expected numeric" unless other.is_a?(Numeric) && (days = other.to_r).is_a?(Rational)

    nanoseconds = days * Calendar::DAY * Calendar::BILLION
    nanoseconds = nanoseconds.round if other.is_a?(Float) || nanoseconds.denominator == 1
    seconds, nanoseconds = (@nanoseconds + nanoseconds).divmod(Calendar::BILLION)
    days, seconds = (@seconds + seconds).divmod(Calendar::DAY)
    self.class.allocate.assign(@jd + days, seconds, nanoseconds, @offset, @start)
  end

  def -(other)
    case other
    when Date
      return Rational(@jd - other.jd) if time_of_day == other.time_of_day

      Rational(instant - other.instant, Calendar::DAY * Calendar::BILLION)
    when Numeric then self + -other
    else raise TypeError, "expected numeric"
    end
  end

  def >>(other)
    year, month = (@year * 12 + @month - 1 + other).floor.divmod(12)
    day = @day
    until (jd = Calendar.civil_day(year, month + 1, day, @start))
      raise Error, "invalid date" if (day -= 1) < 1
    end
    moved_to(jd)
  end

  def <<(other) = other.is_a?(Numeric) ? self >> -other : raise(TypeError, "expected numeric")

  def next_day(count = 1) = self + count
  def prev_day(count = 1) = self - count
  def next_month(count = 1) = self >> count
  def prev_month(count = 1) = self << count
  def next_year(count = 1) = self >> count * 12
  def prev_year(count = 1) = self << count * 12
  def next = self + 1
  alias succ next

  def step(limit, by = 1)
    return to_enum(:step, limit, by) unless block_given?

    direction = by <=> 0
    raise ArgumentError, "#{by.inspect} not comparable with 0" unless direction.is_a?(Integer)

    date = self
    while direction == 0 || (direction > 0 ? date <= limit : date >= limit)
      yield date
      date += by
    end
    self
  end

  def upto(max, &block) = block ? step(max, 1, &block) : to_enum(:upto, max)
  def downto(min, &block) = block ? step(min, -1, &block) : to_enum(:downto, min)

  def <=>(other)
    case other
    when Date then time_of_day == other.time_of_day ? @jd <=> other.jd : instant <=> other.instant
    when Numeric then ajd <=> other
    else coerced(other, :<=>)
    end
  end

  def ===(other)
    case other
    when Date then @jd == other.jd
    when Numeric then @jd == other
    else coerced(other, :==)
    end
  end

  def eql?(other) = other.is_a?(Date) && self == other
  def hash = (time_of_day == 0 ? @jd : Rational(instant, Calendar::DAY * Calendar::BILLION).then { it.denominator == 1 ? it.to_i : it }).hash

  def to_date = self
  def to_datetime = DateTime.allocate.assign(@jd, 0, 0, 0, @start)
  def to_time = Time.local(*Calendar.to_civil(@jd, GREGORIAN))

  def deconstruct_keys(keys) = fields(keys, %i[year month day yday wday])

  def marshal_dump
    days, seconds = (@seconds - @offset).divmod(Calendar::DAY)
    [*(@jd + days).divmod(MARSHAL_PERIOD), seconds, @nanoseconds, @offset, start]
  end

  def marshal_load(fields)
    raise TypeError, "expected array" unless fields.is_a?(Array)
    raise TypeError, "invalid size" unless fields.size == 6

    periods, jd, seconds, nanoseconds, offset, start = fields
    days, seconds = (seconds + offset).divmod(Calendar::DAY)
    assign(periods * MARSHAL_PERIOD + jd + days, seconds, nanoseconds, offset, start)
  end

  def self._load(dumped) = allocate.marshal_load(Marshal.load(dumped))

  # CRuby dumps a day number as a count of these and a remainder.
  MARSHAL_PERIOD = 213_447_717
  private_constant :MARSHAL_PERIOD

  protected

  def assign(jd, seconds, nanoseconds, offset, start)
    @jd = jd
    @year, @month, @day = Calendar.to_civil(jd, start)
    @seconds = seconds
    @nanoseconds = nanoseconds
    @offset = offset
    @start = start
    self
  end

  # Nanoseconds from the start of the day in UTC that has the same number.
  def time_of_day = (@seconds - @offset) * Calendar::BILLION + @nanoseconds

  def instant = @jd * Calendar::DAY * Calendar::BILLION + time_of_day

  private

  def hour = @seconds / 3600
  def min = @seconds / 60 % 60
  def sec = @seconds % 60
  def sec_fraction = Rational(@nanoseconds, Calendar::BILLION)
  alias minute min
  alias second sec

  def moved_to(jd) = self.class.allocate.assign(jd, @seconds, @nanoseconds, @offset, @start)

  def coerced(other, operator)
    return unless other.respond_to?(:coerce)

    left, right = other.coerce(self)
    left.__send__(operator, right)
  end

  def fields(keys, known)
    raise TypeError, "wrong argument type #{keys.class} (expected Array or nil)" unless keys.nil? || keys.is_a?(Array)

    (keys || known).each_with_object({}) do |key, found|
      found[key] = __send__(key) if known.include?(key)
    end
  end
end

class Time
  def to_time = self
  def to_date = Date.jd(Date.new(year, month, day, Date::GREGORIAN).jd)
  def to_datetime = DateTime.civil(year, month, day, hour, min, [sec, 59].min + subsec, Rational(utc_offset, 86_400), Date::GREGORIAN).italy
end
