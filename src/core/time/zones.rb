# `@_mode` is 0 for a local time, 1 for UTC and 2 for a fixed offset.
class Time
  def getutc = __twin.utc
  alias getgm getutc

  def localtime(zone = nil)
    return __move_to(zone) unless zone.nil?
    __set_zone(0, nil, nil) unless @_mode == 0
    utc_offset
    self
  end

  def getlocal(zone = nil) = __twin.localtime(zone)

  def to_a = [sec, min, hour, mday, mon, year, wday, yday, isdst, zone]

  def deconstruct_keys(keys)
    raise TypeError, "wrong argument type #{keys.class} (expected Array or nil)" unless keys.nil? || Array === keys
    fields = { year:, month:, day:, yday:, wday:, hour:, min:, sec:, subsec:, dst: isdst, zone: }
    return fields if keys.nil?
    fields[:mon] = fields[:month]
    fields.slice(*keys.take_while { |key| Symbol === key })
  end

  private

  def __twin = Primitive.time_at(Primitive.class_of(self), to_i, @_nanoseconds)

  # What the methods of a timezone object are given.
  def __in_utc(seconds) = Primitive.time_at(Time, seconds, 0).utc

  def __set_zone(mode, offset, zone, dst = false)
    @_mode = mode
    @_offset = offset
    @_zone = zone
    @_dst = dst
    self
  end

  def __zone_state = [@_mode, @_offset, @_zone, @_dst]
  def __take_zone_of(other) = __set_zone(*other.__send__(:__zone_state))
  def __set_offset(offset) = offset == :UTC ? __set_zone(1, 0, :UTC) : __set_zone(2, offset, nil)

  def __set_zone_object(zone, offset)
    __set_zone(0, __checked(offset), zone, zone.respond_to?(:dst?) && zone.dst?(__in_utc(@_seconds)) ? true : false)
  end

  def __checked(offset)
    raise ArgumentError, "utc_offset out of range" if offset <= -86400 || offset >= 86400
    offset
  end

  # An offset, `:UTC`, or a timezone object that has the given method.
  def __resolve(zone, conversion)
    return __checked(zone) if Integer === zone
    return zone if !(String === zone) && zone.respond_to?(conversion)
    name = String.try_convert(zone) or return __checked(Primitive.exact(zone))
    offset = Primitive.parse_utc_offset(name)
    return offset == :UTC ? offset : __checked(offset) if offset
    found = self.class.find_timezone(name) if self.class.respond_to?(:find_timezone)
    return found if found.respond_to?(conversion)
    raise ArgumentError, "\"+HH:MM\", \"-HH:MM\", \"UTC\" or \"A\"..\"I\",\"K\"..\"Z\" expected for utc_offset: #{name.b}"
  end

  def __move_to(zone)
    raise TypeError, "uninitialized #{self.class}" if @_seconds.nil?
    zone = __resolve(zone, :utc_to_local)
    return __set_offset(zone) if Numeric === zone || :UTC.equal?(zone)
    __set_zone_object(zone, __reading_of(zone.utc_to_local(__in_utc(@_seconds))) - @_seconds)
  end

  def __set_wall_clock(wall, nanoseconds, zone)
    if zone.nil? || :dst.equal?(zone)
      return Primitive.time_set(self, Primitive.local_to_utc(wall, zone.nil?), nanoseconds).localtime
    end
    return Primitive.time_set(self, wall, nanoseconds).utc if :UTC.equal?(zone)
    zone = __resolve(zone, :local_to_utc)
    if Numeric === zone || :UTC.equal?(zone)
      offset = :UTC.equal?(zone) ? 0 : zone
      whole = offset.floor
      Primitive.time_set(self, wall - whole, nanoseconds - (offset - whole) * 1_000_000_000)
      return __set_offset(zone)
    end
    utc = zone.local_to_utc(__in_utc(wall))
    Primitive.time_set(self, Struct === utc && utc.respond_to?(:year) ? __reading_of(utc) : utc.to_i, nanoseconds)
    __set_zone_object(zone, wall - @_seconds)
  end

  # The seconds since the epoch of a UTC time that reads the same.
  def __reading_of(time)
    return time if Integer === time
    Time.utc(time.year, time.mon, time.mday, time.hour, time.min, time.sec).to_i
  end

  def __zone_name
    moment = __in_utc(@_seconds)
    return @_zone.abbr(moment) if @_zone.respond_to?(:abbr)
    return @_zone.strftime("%Z", moment) if @_zone.respond_to?(:strftime)
    @_zone.name if @_zone.respond_to?(:name)
  end
end
