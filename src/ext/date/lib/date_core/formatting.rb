# frozen_string_literal: true
# shareable_constant_value: experimental_everything

class Date
  # The initial, the first day and the year before the first of each Japanese era, latest first.
  ERAS = [["R", 2_458_605, 2018], ["H", 2_447_535, 1988], ["S", 2_424_875, 1925], ["T", 2_419_614, 1911], ["M", 2_405_160, 1867]].each(&:freeze).freeze
  private_constant :ERAS

  def strftime(format = "%F".encode(Encoding::US_ASCII)) = expand(format)

  def to_s = calendar_date
  def iso8601 = calendar_date
  alias xmlschema iso8601
  def rfc3339 = formatted("%FT%T%:z")
  def rfc2822 = formatted("%a, %-d %b %Y %T %z")
  alias rfc822 rfc2822
  def httpdate = with_offset(0).formatted("%a, %d %b %Y %T GMT")
  def asctime = formatted("%c")
  alias ctime asctime

  def jisx0301
    initial, _, base = ERAS.find { |_, first| @jd >= first }
    formatted(initial ? format("%s%02d.%%m.%%d", initial, @year - base) : "%F")
  end

  def inspect
    days, seconds = (@seconds - @offset).divmod(Calendar::DAY)
    details = format("((%dj,%ds,%pn),%+ds,%.0fj)", @jd + days, seconds, @nanoseconds, @offset, @start)
    "#<#{self.class}: #{self} #{details}>".force_encoding(Encoding::US_ASCII)
  end

  protected def formatted(format) = expand(format).force_encoding(Encoding::US_ASCII)

  private

  def calendar_date = format(@year < 0 ? "%05d-%02d-%02d" : "%04d-%02d-%02d", @year, @month, @day).force_encoding(Encoding::US_ASCII)

  def expand(format)
    epoch = (@jd - Calendar::UNIX_EPOCH) * Calendar::DAY + @seconds - @offset
    format_fields(format, @year, @month, @day, wday, yday, @seconds, @nanoseconds, epoch, @offset, zone)
  end

  def zone
    return +"+00:00" if @offset == 0

    format("%s%02d:%02d", @offset < 0 ? "-" : "+", @offset.abs / 3600, @offset.abs / 60 % 60)
  end

  def with_offset(offset)
    days, seconds = (@seconds - @offset + offset).divmod(Calendar::DAY)
    dup.assign(@jd + days, seconds, @nanoseconds, offset, @start)
  end
end
