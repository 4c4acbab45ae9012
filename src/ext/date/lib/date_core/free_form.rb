# frozen_string_literal: true
# shareable_constant_value: experimental_everything

class Date
  # Date._parse. Each step cuts what it recognises out of the text, so later steps see only the rest.
  class FreeForm
    DAYS = ABBR_DAYNAMES.map(&:downcase).freeze
    MONTHS = ABBR_MONTHNAMES.map { |name| name&.downcase }.freeze
    MONTH = MONTHS.compact.join("|").freeze
    ERA = '(?:\b(c\.?e\.?|b\.?c\.?(?:e\.?)?|a\.?d\.?)(?![a-z]))?'
    NUMBER = '(?<!\d)\d+'

    ZONE = /(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?|[[:alpha:].\s]+(?:standard|daylight)\stime\b|[[:alpha:]]+(?:\sdst)?\b/i
    CLOCK = /
      (?<hour>#{NUMBER})
      (?: \s*:\s*(?<min>\d+) (?:\s*:\s*(?<sec>\d+) (?:[,.](?<fraction>\d*))? (?:s\b)?)?
        | \s*h(?:\s*(?<min>\d+)m(?:\s*(?<sec>\d+)s)?)?\b
        | (?=\s*[ap](?:m\b|\.m\.)) )
      (?:\s*(?<half>[ap])(?:m\b|\.m\.))?
      (?:\s*(?<zone>#{ZONE}))?
    /xi
    DAY_FIRST = /('?#{NUMBER})[^-\d\s]*\s*(#{MONTH})[^-\d\s']*(?:\s*#{ERA}\s*('?-?\d+(?:(?:st|nd|rd|th)\b)?))?/i
    MONTH_FIRST = /\b(#{MONTH})[^-\d\s']*\s*('?\d+)[^-\d\s']*(?:\s*,?\s*#{ERA}\s*('?-?\d+))?/i
    DASHED_DAY_FIRST = /('?-?#{NUMBER})-(#{MONTH})[^-.]*-('?-?\d+)/i
    DASHED_MONTH_FIRST = /\b(#{MONTH})[^-.]*-('?-?\d+)(?:-('?-?\d+))?/i
    DASHED = /('?[-+]?#{NUMBER})-(\d+)-('?-?\d+)/
    SLASHED = %r{('?-?#{NUMBER})/\s*('?\d+)(?:\D\s*('?-?\d+))?}
    DOTTED = /('?-?#{NUMBER})\.\s*('?\d+)\.\s*('?-?\d+)/
    DIGITS = /('?-?)(?<!\d)(\d{2,14})(?:\s*t?\s*(\d{2,6})?(?:[,.](\d*))?)?(?:\s*(z\b|[-+]\d{1,4}\b|\[[-+]?\d[^\]]*\]))?/i

    # The parts that a run of digits holds, by its length.
    DIGIT_LAYOUTS = {
      2 => { mday: 2 }, 3 => { yday: 3 }, 4 => { mon: 2, mday: 2 }, 5 => { year: 2, yday: 3 },
      6 => { year: 2, mon: 2, mday: 2 }, 7 => { year: 4, yday: 3 }, 8 => { year: 4, mon: 2, mday: 2 },
      10 => { year: 2, mon: 2, mday: 2, hour: 2, min: 2 }, 12 => { year: 4, mon: 2, mday: 2, hour: 2, min: 2 },
      14 => { year: 4, mon: 2, mday: 2, hour: 2, min: 2, sec: 2 }
    }.each_value(&:freeze).freeze

    def self.fraction(digits) = Rational(digits.to_i, 10**digits.size)
    def self.full_year(year) = year + (year >= 69 ? 1900 : 2000)
    def self.era_base(initial) = ERAS.assoc(initial.upcase)[2]

    def initialize(text)
      @text = text.gsub(%r{[^-+',./:@[:alnum:]\[\]]+}, " ")
      @parts = {}
      @exact_year = @before_christ = false
    end

    def parse(complete)
      cut(%r{\b(#{DAYS.join("|")})[^-/\d\s]*}io) { |name| @parts[:wday] = DAYS.index(name.downcase) }
      clock
      with_month_name || with_separators || iso_fragment || lone_part || digits
      cut(/\b(?:bce?\b|b\.c\.(?:e\.)?)/i) { @before_christ = true }
      leftover_number
      %i[cwyear year].each do |name|
        next unless (year = @parts[name])

        year = FreeForm.full_year(year) if complete && !@exact_year && !@before_christ && year.between?(0, 99)
        @parts[name] = @before_christ ? 1 - year : year
      end
      @parts[:offset] ||= Zones.offset(@parts[:zone]) if @parts[:zone]
      @parts
    end

    private

    def cut(pattern)
      return unless (match = pattern.match(@text))

      @text = "#{match.pre_match} #{match.post_match}"
      yield(*match.captures) if block_given?
      match
    end

    def store(**parts) = parts.each { |name, digits| @parts[name] = digits.to_i if digits }

    def month(name) = MONTHS.index(name.downcase).to_s

    def clock
      return unless (match = cut(CLOCK))

      store(hour: match[:hour], min: match[:min], sec: match[:sec])
      @parts[:hour] = @parts[:hour] % 12 + (match[:half].casecmp?("p") ? 12 : 0) if match[:half]
      @parts[:sec_fraction] = FreeForm.fraction(match[:fraction]) unless match[:fraction].to_s.empty?
      @parts[:zone] = match[:zone] if match[:zone]
    end

    def with_month_name
      cut(DAY_FIRST) { |day, name, era, year| civil(year, month(name), day, era) } ||
        cut(MONTH_FIRST) { |name, day, era, year| civil(year, month(name), day, era) }
    end

    def with_separators
      cut(DASHED) { |*parts| civil(*parts) } ||
        cut(/\b([mtshr])(\d+)\.(\d+)\.(\d+)/i) { |era, year, mon, mday| store(year: FreeForm.era_base(era) + year.to_i, mon:, mday:) } ||
        cut(DASHED_DAY_FIRST) { |day, name, year| civil(year, month(name), day) } ||
        cut(DASHED_MONTH_FIRST) { |name, day, year| civil(year, month(name), day) } ||
        cut(SLASHED) { |*parts| civil(*parts) } ||
        cut(DOTTED) { |*parts| civil(*parts) }
    end

    def iso_fragment
      cut(/\b(\d{2}|\d{4})?-?w(\d\d)(?:-?(\d))?\b/i) { |cwyear, cweek, cwday| store(cwyear:, cweek:, cwday:) } ||
        cut(/-w-(\d)\b/i) { |cwday| store(cwday:) } ||
        cut(/--(\d\d)?-(\d\d)\b/) { |mon, mday| store(mon:, mday:) } ||
        cut(/--(\d\d)(\d\d)?\b/) { |mon, mday| store(mon:, mday:) } ||
        cut(/(?<![,.])\b(\d{2}|\d{4})-(\d{3})\b/) { |year, yday| store(year:, yday:) } ||
        cut(/\B-(\d{3})\b/) { |yday| store(yday:) }
    end

    def lone_part
      cut(/'(\d+)\b/) { |year| store(year:) } ||
        cut(/\b(#{MONTH})\S*/io) { |name| store(mon: month(name)) } ||
        cut(/(#{NUMBER})(?:st|nd|rd|th)\b/io) { |mday| store(mday:) }
    end

    # A part with an apostrophe or more than two digits is the year, wherever it stands.
    def civil(year, mon, mday, era = nil)
      year, mon, mday = nil, year, mon if year && mday.nil?
      year_like = ->(part) { part&.match?(/\A'|\d{3}/) }
      year, mday = mday, nil if year.nil? && year_like.(mday)
      year, mday = mday, year[/\d+/] if year&.match?(/\d\D/)
      year, mon, mday = mon, mday, year if year_like.(mon)
      year, mday = mday, year if year_like.(mday)
      @exact_year = year&.match?(/\A'?[+-]|\d{3}/)
      @before_christ = era&.start_with?("b", "B")
      store(year: year&.delete("'"), mon: mon&.slice(/\d+/), mday: mday&.slice(/\d+/))
    end

    def digits
      cut(DIGITS) do |sign, date, time, fraction, zone|
        if time.nil? && fraction
          from_the_right(date, %i[sec min hour mday mon])
        else
          spread(date, sign == "'" && date.size == 4 ? { year: 2, mon: 2 } : DIGIT_LAYOUTS.fetch(date.size, {}))
          @parts[:year] = -@parts[:year] if sign.end_with?("-") && @parts[:year]
          if time && fraction then from_the_right(time, %i[sec min hour])
          elsif time then spread(time, { hour: 2, min: 2, sec: 2 })
          end
        end
        @exact_year = date.size >= 7 && date.size != 10
        @parts[:sec_fraction] = FreeForm.fraction(fraction) unless fraction.to_s.empty?
        bracketed_zone(zone) if zone
      end
    end

    def spread(digits, layout)
      rest = digits.dup
      layout.each { |name, width| @parts[name] = rest.slice!(0, width).to_i unless rest.empty? }
    end

    def from_the_right(digits, names)
      rest = digits.dup
      names.each { |name| @parts[name] = rest.slice!(/\d\d?\z/).to_i unless rest.empty? }
      @parts[:year] = rest.to_i unless rest.empty?
    end

    def bracketed_zone(zone)
      offset, name = zone.delete("[]").split(":", 2)
      @parts[:zone] = name || offset
      @parts[:offset] = Zones.offset(offset.match?(/\A\d/) ? "+#{offset}" : offset)
    end

    def leftover_number
      return unless (number = @text[/\A\s*(\d\d?)\s*\z/, 1]&.to_i)

      if @parts[:hour] && !@parts[:mday] then @parts[:mday] = number if number.between?(1, 31)
      elsif @parts[:mday] && !@parts[:hour] && number <= 24 then @parts[:hour] = number
      end
    end
  end
  private_constant :FreeForm
end
