# frozen_string_literal: true
# shareable_constant_value: experimental_everything

class Date
  module Zones
    NAMES_BY_HOURS = {
      -12 => "y idlw", -11 => "x nt", -10 => "w hst hast ahst hawaiian", -9 => "v akst hadt hdt yst alaskan",
      -8 => "u pst akdt ydt pacific", -7 => "t mst pdt mountain", -6 => "s cst mdt central", -5 => "r est cdt eastern",
      -4 => "q ast edt clt atlantic", -3.5 => "nst newfoundland", -3 => "p adt art brt clst", -2.5 => "ndt", -2 => "o brst",
      -1 => "n", 0 => "z ut utc gmt wet greenwich", 1 => "a bst cet met mez wat west fwt swt",
      2 => "b cest eet mest mesz sast cat fst", 3 => "c eest msk eat bt russian", 4 => "d msd gst zp4",
      5 => "e pkt zp5", 5.5 => "ist india", 5.75 => "npt nepal", 6 => "f zp6", 7 => "g ict wib",
      8 => "h hkt sgt awst pht china", 9 => "i jst kst tokyo korea", 9.5 => "acst", 10 => "k aest", 10.5 => "acdt",
      11 => "l aedt eadt", 12 => "m nzst nzt idle", 13 => "nzdt"
    }.freeze
    OFFSETS = NAMES_BY_HOURS.flat_map { |hours, names| names.split.product([(hours * 3600).to_i]) }.to_h.freeze

    # In seconds, or nil if the zone is unknown.
    def self.offset(zone)
      return 0 if zone == "Z" || zone == "UTC"
      return ($2.to_i * 3600 + $3.to_i * 60) * ($1 == "-" ? -1 : 1) if zone =~ /\A([-+])([01]\d):?([0-5]\d)\z/

      name = zone.downcase.split.join(" ")
      summer = name.end_with?(" daylight time", " dst") ? 3600 : 0
      name = name.sub(/ (?:standard time|daylight time|dst)\z/, "")
      return OFFSETS[name] + summer if OFFSETS.key?(name)
      return unless name =~ /\A(?:gmt|utc?)?([-+])(\d.*)/

      seconds = magnitude($2)
      seconds && $1 == "-" ? -seconds : seconds
    end

    def self.magnitude(text)
      if text =~ /\A(\d+)[.,](\d+)/
        seconds = Rational("#{$1}.#{$2}") * 3600
        return $1.to_i > 23 ? nil : seconds.denominator == 1 ? seconds.to_i : seconds
      end
      digits = text[/\A\d+/]
      parts = text.include?(":") ? text.split(":") : digits.rjust(digits.size + digits.size % 2, "0").scan(/../)
      hours, minutes, seconds = parts.values_at(0, 1, 2).map(&:to_i)
      hours * 3600 + minutes * 60 + seconds unless text.include?(":") && (hours > 23 || minutes > 59 || seconds > 59)
    end
  end
  private_constant :Zones
end
