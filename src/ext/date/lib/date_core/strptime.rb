# frozen_string_literal: true
# shareable_constant_value: experimental_everything

class Date
  # Date._strptime.
  class Strptime
    COMPOSITES = {
      "c" => "%a %b %e %H:%M:%S %Y", "D" => "%m/%d/%y", "x" => "%m/%d/%y", "F" => "%Y-%m-%d", "T" => "%H:%M:%S",
      "X" => "%H:%M:%S", "R" => "%H:%M", "r" => "%I:%M:%S %p", "v" => "%e-%b-%Y", "+" => "%a %b %e %H:%M:%S %Z %Y"
    }.freeze

    two_digits = /\G(?: \d|\d\d?)/
    NUMBERS = {
      "de" => [:mday, two_digits, 1..31], "Hk" => [:hour, two_digits, 0..24], "Il" => [:hour, two_digits, 1..12],
      "j" => [:yday, /\G\d{1,3}/, 1..366], "M" => [:min, /\G\d\d?/, 0..59], "m" => [:mon, /\G\d\d?/, 1..12],
      "S" => [:sec, /\G\d\d?/, 0..60], "U" => [:wnum0, two_digits, 0..53], "W" => [:wnum1, two_digits, 0..53],
      "u" => [:cwday, /\G\d/, 1..7], "w" => [:wday, /\G\d/, 0..6], "V" => [:cweek, /\G\d\d?/, 1..53],
      "y" => [:year, /\G\d\d?/, 0..99], "g" => [:cwyear, /\G\d\d?/, 0..99]
    }.flat_map { |letters, rule| letters.chars.product([rule.freeze]) }.to_h.freeze

    DIRECTIVE = /%[-0^#_]?(?:E(?=[cCxXyY])|O(?=[deHImMSuUVwWy])|:{1,3}(?=z))?(.)|(\s+)|(.)/m
    STARTS_WITH_NUMBER = /\A(?:\d|%[EO]?[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy])/
    DAY_NAME = /\G(?:#{(DAYNAMES + ABBR_DAYNAMES).join("|")})/i.freeze
    MONTH_NAME = /\G(?:#{(MONTHNAMES + ABBR_MONTHNAMES).compact.join("|")})/i.freeze
    ZONE = /\G#{FreeForm::ZONE}/.freeze

    def initialize(text)
      @text = text
      @position = 0
      @parts = {}
      @century = @half = nil
    end

    def parse(format)
      return unless follow(format)

      @parts[:leftover] = @text[@position..] if @position < @text.size
      %i[cwyear year].each { |name| @parts[name] += @century * 100 if @parts[name] } if @century
      @parts[:hour] = @parts[:hour] % 12 + @half if @half && @parts[:hour]
      @parts
    end

    private

    def follow(format)
      format.scan(DIRECTIVE) do |letter, blank, literal|
        found = letter ? directive(letter, $') : blank ? take(/\G\s*/) : expect(literal)
        return false unless found
      end
      true
    end

    def take(pattern)
      found = pattern.match(@text, @position)&.[](0)
      @position += found.size if found
      found
    end

    def expect(literal) = @text[@position, literal.size] == literal && (@position += literal.size)

    # A number that another follows at once has its usual width, and otherwise any.
    def open_ended(width, following) = take(STARTS_WITH_NUMBER.match?(following) ? /\G[-+]?\d{1,#{width}}/ : /\G[-+]?\d+/)

    def directive(letter, following)
      return follow(COMPOSITES[letter]) if COMPOSITES.key?(letter)
      return number(letter) if NUMBERS.key?(letter)

      case letter
      when "A", "a" then (name = take(DAY_NAME)) && @parts[:wday] = FreeForm::DAYS.index(name[0, 3].downcase)
      when "B", "b", "h" then (name = take(MONTH_NAME)) && @parts[:mon] = FreeForm::MONTHS.index(name[0, 3].downcase)
      when "C" then @century = open_ended(2, following)&.to_i
      when "Y", "G"
        @century = nil
        @parts[letter == "Y" ? :year : :cwyear] = open_ended(4, following)&.to_i
      when "L", "N"
        digits = open_ended(letter == "L" ? 3 : 9, following)
        digits && @parts[:sec_fraction] = Rational(digits.to_i, 10**digits.count("0-9"))
      when "P", "p" then (half = take(/\G[ap](?:m|\.m\.)/i)) && @half = half.start_with?("p", "P") ? 12 : 0
      when "s" then @parts[:seconds] = take(/\G-?\d+/)&.to_i
      when "Q" then @parts[:seconds] = take(/\G-?\d+/)&.to_r&./(1000)
      when "Z", "z" then (zone = take(ZONE)) && @parts.update(zone:, offset: Zones.offset(zone))
      when "n", "t" then take(/\G\s*/)
      else expect(letter == "%" ? "%" : "%#{letter}")
      end
    end

    def number(letter)
      name, pattern, range = NUMBERS[letter]
      value = take(pattern)&.to_i
      return unless range.cover?(value)

      @century ||= value >= 69 ? 19 : 20 if letter == "y" || letter == "g"
      @parts[name] = value
    end
  end
  private_constant :Strptime
end
