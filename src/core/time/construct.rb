class Time
  class << self
    def at(time, subsecond = (whole = true), unit = :microsecond, in: nil)
      zone = { in: }[:in]
      if whole && Time === time
        result = Primitive.time_at(self, time.to_r, 0)
        return result.__send__(:__take_zone_of, time) if zone.nil?
      else
        result = Primitive.time_at(self, time, whole ? 0 : __nanoseconds_per(unit) * Primitive.exact(subsecond))
      end
      zone.nil? ? result : result.__send__(:__move_to, zone)
    end

    def utc(*fields) = Primitive.time_at(self, 0, 0).__send__(:__set_fields, fields, :UTC)
    alias gm utc

    def local(*fields) = Primitive.time_at(self, 0, 0).__send__(:__set_fields, fields, nil)
    alias mktime local

    private

    def __nanoseconds_per(unit)
      case unit
      when :millisecond then 1_000_000
      when :usec, :microsecond then 1000
      when :nsec, :nanosecond then 1
      else raise ArgumentError, "unexpected unit: #{unit}"
      end
    end
  end

  def initialize(year = (now = true), mon = (lone = true; nil), mday = nil, hour = nil, min = nil, sec = nil, zone = nil, in: nil, precision: 9)
    raise TypeError, "already initialized #{self.class}" if @_seconds
    named = { in: }[:in]
    raise ArgumentError, "timezone argument given as positional and keyword arguments" if zone && named
    zone ||= named
    return Primitive.time_set_now(self).__send__(:__now, in: zone) if now
    year, mon, mday, hour, min, sec, zone = __parse(year, zone, precision) if lone && String === year
    __set_civil(year, mon, mday, hour, min, sec, nil, zone)
  end

  private

  def __now(in: nil)
    zone = { in: }[:in]
    zone.nil? ? self : __move_to(zone)
  end

  def __set_fields(fields, zone)
    if fields.size == 10
      sec, min, hour, mday, mon, year, _, _, dst = fields
    elsif fields.empty? || fields.size > 8
      raise ArgumentError, "wrong number of arguments (given #{fields.size}, expected 1..8)"
    else
      year, mon, mday, hour, min, sec, usec = fields
      usec = nil if fields.size == 8
    end
    __set_civil(year, mon, mday, hour, min, sec, usec, zone || (:dst if dst))
  end

  def __set_civil(year, mon, mday, hour, min, sec, usec, zone)
    wall = usec.nil? && Primitive.plain_civil_seconds(year, mon, mday, hour, min, sec)
    wall ? __set_wall_clock(wall, 0, zone) : __convert_civil(year, mon, mday, hour, min, sec, usec, zone)
  end

  def __convert_civil(year, mon, mday, hour, min, sec, usec, zone)
    year = __whole(year)
    mon = mon.nil? ? 1 : __field(__month(mon), 15)
    mday = mday.nil? ? 1 : __field(mday, 31)
    hour = hour.nil? ? 0 : __field(hour, 31)
    min = min.nil? ? 0 : __field(min, 63)
    sec = sec.nil? ? 0 : __number(sec)
    nanoseconds = usec.nil? ? sec % 1 * 1_000_000_000 : __number(usec) * 1000
    sec = __field(sec.floor, 63)
    raise ArgumentError, "mon out of range" if mon < 1 || mon > 12
    raise ArgumentError, "mday out of range" if mday < 1
    raise ArgumentError, "hour out of range" if hour > 24
    raise ArgumentError, "min out of range" if min > (hour == 24 ? 0 : 59)
    raise ArgumentError, "sec out of range" if sec > (hour == 24 ? 0 : 60)
    raise ArgumentError, "subsecx out of range" if nanoseconds < 0 || nanoseconds >= 1_000_000_000
    __set_wall_clock(Primitive.civil_seconds(year, mon, mday, hour * 3600 + min * 60 + sec), nanoseconds, zone)
  end

  def __whole(value) = Integer === value ? value : String === value ? Integer(value, 10) : Primitive.integer(value)
  def __number(value) = String === value ? Integer(value, 10) : Primitive.exact(value)

  def __field(value, max)
    value = __whole(value)
    raise ArgumentError, "argument out of range" if value < 0 || value > max
    value
  end

  def __month(value)
    return value if Integer === value || !(name = String.try_convert(value))
    index = %w[jan feb mar apr may jun jul aug sep oct nov dec].index(name.downcase)
    index ? index + 1 : name
  end

  def __parse(text, zone, precision)
    raise ArgumentError, "time string should have ASCII compatible encoding" unless text.encoding.ascii_compatible?
    precision = precision.nil? ? -1 : Primitive.integer(precision)
    year, mon, mday, hour, min, sec, digits, written_zone = Primitive.parse_time(text)
    digits = digits[0, precision] if digits && precision >= 0
    [year, mon, mday, hour, min, digits ? sec + Rational(digits.to_i, 10**digits.size) : sec, written_zone || zone]
  end
end
