# frozen_string_literal: true

class DateTime < Date
  def initialize(year = -4712, month = 1, day = 1, *time)
    assign_time(day, time) { |start| Arguments.civil(year, month, day, start) }
  end

  class << self
    undef_method :today

    def civil(year = -4712, month = 1, day = 1, *time) = at(day, time) { |start| Arguments.civil(year, month, day, start) }
    def jd(jd = 0, *time) = at(jd, time) { Arguments.whole(jd, "jd") }
    def ordinal(year = -4712, yday = 1, *time) = at(yday, time) { |start| Arguments.ordinal(year, yday, start) }

    def commercial(year = -4712, week = 1, weekday = 1, *time)
      at(weekday, time) { |start| Arguments.commercial(year, week, weekday, start) }
    end

    def now(start = ITALY) = allocate.marshal_load(Time.now.to_datetime.new_start(start).marshal_dump)

    private def at(day, time, &) = allocate.__send__(:assign_time, day, time, &)
  end

  public :hour, :min, :minute, :sec, :second, :sec_fraction
  alias second_fraction sec_fraction

  def zone = super.force_encoding(Encoding::US_ASCII)
  def offset = Rational(@offset, Calendar::DAY)
  def new_offset(offset = 0) = with_offset(offset_seconds(offset))

  def strftime(format = "%FT%T%:z".encode(Encoding::US_ASCII)) = expand(format)
  def to_s = formatted("%FT%T%:z")
  def iso8601(digits = 0) = formatted("%F") + time_text(digits)
  alias xmlschema iso8601
  def rfc3339(digits = 0) = iso8601(digits)
  def jisx0301(digits = 0) = super() + time_text(digits)

  def to_date = Date.jd(@jd, @start)
  def to_datetime = self
  def to_time = Time.new(*Calendar.to_civil(@jd, GREGORIAN), hour, min, sec + sec_fraction, @offset)

  def deconstruct_keys(keys) = fields(keys, %i[year month day yday wday hour min sec sec_fraction zone])

  private

  def time_text(digits) = formatted(digits.to_int > 0 ? "T%T.%#{digits.to_int}N%:z" : "T%T%:z")

  # `time` holds what was given of the hour, minute, second, offset and start. The block finds the day.
  def assign_time(day, time)
    raise ArgumentError, "wrong number of arguments (given #{time.size + 3}, expected 0..8)" if time.size > 5

    start = Arguments.start(time.fetch(4, ITALY))
    clock = time.first(3)
    hour, minute, second = [["hour", 24], ["minute", 60], ["second", 60]].each_with_index.map do |(name, limit), index|
      part = Arguments.whole(clock.fetch(index, 0), name)
      part < 0 ? part + limit : part
    end
    jd = yield start
    given = [day, *clock]
    raise Error, "invalid fraction" if given[...-1].any? { |part| part % 1 != 0 }

    seconds = hour * 3600 + minute * 60 + second
    raise Error, "invalid date" unless hour >= 0 && minute.between?(0, 59) && second.between?(0, 59) && seconds <= Calendar::DAY

    assign(jd + seconds / Calendar::DAY, seconds % Calendar::DAY, 0, offset_seconds(time.fetch(3, 0)), start)
    add_fraction((given.last % 1).quo([1, 24, 1440, Calendar::DAY][clock.size])) unless given.last.is_a?(Integer)
    self
  end

  def offset_seconds(given)
    raise TypeError, "expected numeric" unless given.is_a?(String) || given.is_a?(Numeric)

    seconds = given.is_a?(String) ? Zones.offset(given) : (given * Calendar::DAY).round
    return seconds.round if seconds && seconds.abs <= Calendar::DAY

    warn("invalid offset is ignored", uplevel: 2) if $VERBOSE
    0
  end
end
