# frozen_string_literal: true
# shareable_constant_value: experimental_everything

class Date
  # The strict formats. Each pattern names its groups after the parts that they hold.
  module StandardForms
    whole = ->(*sources) { sources.map { |source| Regexp.new("\\A\\s*(?:#{source})\\s*\\z", "i").freeze }.freeze }
    weekday = "(?<wday>#{FreeForm::DAYS.join("|")})"
    month = "(?<mon>#{FreeForm::MONTH})"
    clock = '(?<hour>\d\d):(?<min>\d\d):(?<sec>\d\d)'
    iso_zone = '(?<zone>z|[-+]\d+(?::?\d\d)?)?'
    extended_time = '(?<hour>\d\d):(?<min>\d\d)(?::(?<sec>\d\d)(?:[,.](?<sec_fraction>\d+))?)?' + iso_zone
    basic_time = '(?<hour>\d\d)(?<min>\d\d)(?:(?<sec>\d\d)(?:[,.](?<sec_fraction>\d+))?)?' + iso_zone
    xml_time = clock + '(?:\.(?<sec_fraction>\d+))?'
    xml_zone = '(?<zone>z|[-+]\d\d:\d\d)'

    extended_dates = ['(?:(?<year>[-+]?\d{2,})|-)-(?<mon>\d\d)(?:-(?<mday>\d\d))?', '---(?<mday>\d\d)', '(?<year>[-+]?\d{2,})?-(?<yday>\d{3})',
                      '(?<cwyear>\d{4}|\d\d)?-w(?<cweek>\d\d)-(?<cwday>\d)', '-w-(?<cwday>\d)']
    basic_dates = ['(?:(?<year>\d{4}|\d\d)|--)(?<mon>\d\d)(?<mday>\d\d)', '---(?<mday>\d\d)', '(?:(?<year>\d{4}|\d\d)|-)?(?<yday>\d{3})',
                   '(?:(?<cwyear>\d{4}|\d\d)|-)w(?:(?<cweek>\d\d)|-)(?<cwday>\d)']
    ISO8601 = whole.("(?:#{extended_dates.join("|")})(?:t#{extended_time})?", "(?:#{basic_dates.join("|")})(?:t?#{basic_time})?", extended_time, basic_time)
    RFC3339 = whole.('(?<year>-?\d{4})-(?<mon>\d\d)-(?<mday>\d\d)[t\s]' + xml_time + xml_zone)
    XMLSCHEMA = whole.(*['(?<year>-?\d{4,})(?:-(?<mon>\d\d)(?:-(?<mday>\d\d))?)?' + "(?:t#{xml_time})?", xml_time,
                         '--(?<mon>\d\d)(?:-(?<mday>\d\d))?', '---(?<mday>\d\d)'].map { |source| "#{source}#{xml_zone}?" })
    RFC2822 = whole.("(?:#{weekday}\\s*,\\s+)?(?<mday>\\d\\d?)\\s+#{month}" +
                     '\s+(?<year>-?\d{2,})\s+(?<hour>\d\d):(?<min>\d\d)(?::(?<sec>\d\d))?\s*(?<zone>[-+]\d{4}|[a-z]+\b)')
    HTTPDATE = whole.("#{weekday}\\s*,\\s+(?<mday>\\d\\d)\\s+#{month}\\s+(?<year>-?\\d{4})\\s+#{clock}\\s+(?<zone>gmt)",
                      "(?<wday>#{DAYNAMES.join("|")})\\s*,\\s+(?<mday>\\d\\d)\\s*-\\s*#{month}\\s*-\\s*(?<year>\\d\\d)\\s+#{clock}\\s+(?<zone>gmt)",
                      "#{weekday}\\s+#{month}\\s+(?<mday>\\d\\d?)\\s+#{clock}\\s+(?<year>\\d{4})")
    JISX0301 = whole.('(?<era>[mtshr])?(?<year>\d\d)\.(?<mon>\d\d)\.(?<mday>\d\d)' + "(?:t(?:#{extended_time})?)?")

    module_function

    def iso8601(text)
      return { year: $1.to_i, mon: $2.to_i, mday: $3.to_i } if text =~ /\A(\d{4})-(\d\d)-(\d\d)\z/

      read(ISO8601, text) { |year| year.size < 4 ? FreeForm.full_year(year.to_i) : year.to_i }
    end

    def rfc3339(text) = read(RFC3339, text) { |year| year.to_i }
    def xmlschema(text) = read(XMLSCHEMA, text) { |year| year.to_i }
    def httpdate(text) = read(HTTPDATE, text) { |year| year.size < 4 ? FreeForm.full_year(year.to_i) : year.to_i }
    def rfc2822(text) = read(RFC2822, text) { |year| year.to_i + (year.size >= 4 ? 0 : year.to_i >= 50 ? 1900 : 2000) }

    def jisx0301(text)
      parts = read(JISX0301, text) { |year, match| FreeForm.era_base(match[:era] || "h") + year.to_i }
      parts.empty? ? iso8601(text) : parts.except(:era)
    end

    # The block interprets the digits of a year.
    def read(patterns, text)
      match = nil
      return {} unless patterns.any? { |pattern| match = pattern.match(text) }

      parts = match.named_captures(symbolize_names: true).compact.to_h do |name, value|
        case name
        when :year, :cwyear then [name, yield(value, match)]
        when :wday then [name, FreeForm::DAYS.index(value[0, 3].downcase)]
        when :mon then [name, FreeForm::MONTHS.index(value.downcase) || value.to_i]
        when :sec_fraction then [name, FreeForm.fraction(value)]
        else [name, name == :zone ? value : value.to_i]
        end
      end
      parts[:offset] = Zones.offset(parts[:zone]) if parts[:zone]
      parts
    end
  end
  private_constant :StandardForms
end
