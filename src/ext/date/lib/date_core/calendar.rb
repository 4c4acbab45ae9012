# frozen_string_literal: true

class Date
  ITALY = 2_299_161
  ENGLAND = 2_361_222
  JULIAN = Float::INFINITY
  GREGORIAN = -Float::INFINITY

  # Arithmetic on Julian day numbers. Days before `start` are in the Julian calendar and the rest in the Gregorian.
  # The `*_day` functions give nil for a date that does not exist, and count negative parts from the end.
  module Calendar
    DAY = 86_400
    BILLION = 1_000_000_000
    UNIX_EPOCH = 2_440_588

    module_function

    # Years begin in March here, so that the leap day comes last.
    def from_civil(year, month, day, start)
      year -= 1 if month <= 2
      julian = 365 * year + year / 4 + (153 * ((month + 9) % 12) + 2) / 5 + day + 1_721_117
      gregorian = julian - year / 100 + year / 400 + 2
      gregorian < start ? julian : gregorian
    end

    def to_civil(jd, start)
      days = jd - 1_721_118
      unless jd < start
        centuries = (4 * (days - 2) + 3) / 146_097
        days += centuries - centuries / 4 - 2
      end
      year = (4 * days + 3) / 1461
      since_march = days - 365 * year - year / 4
      months = (5 * since_march + 2) / 153
      [months < 10 ? year : year + 1, (months + 2) % 12 + 1, since_march - (153 * months + 2) / 5 + 1]
    end

    def civil_day(year, month, day, start)
      month += 13 if month < 0
      return if month < 1 || month > 12

      if day < 0
        jd = first_day(year + month / 12, month % 12 + 1, start) + day
        return to_civil(jd, start).first(2) == [year, month] ? jd : nil
      end
      jd = from_civil(year, month, day, start)
      found_year, found_month, found_day = to_civil(jd, start)
      jd if found_day == day && found_month == month && found_year == year
    end

    # A reform may have skipped the first of the month.
    def first_day(year, month, start)
      day = 1
      day += 1 until (jd = civil_day(year, month, day, start))
      jd
    end

    def ordinal_day(year, yday, start)
      jd = yday < 0 ? first_day(year + 1, 1, start) + yday : first_day(year, 1, start) + yday - 1
      jd if to_civil(jd, start)[0] == year
    end

    def first_monday(year, start)
      fourth = first_day(year, 1, start) + 3
      fourth - fourth % 7
    end

    def commercial_day(year, week, weekday, start)
      weekday += 8 if weekday < 0
      first, following = first_monday(year, start), first_monday(year + 1, start)
      jd = (week < 0 ? following + 7 * week : first + 7 * (week - 1)) + weekday - 1
      jd if weekday.between?(1, 7) && jd >= first && jd < following
    end

    # Weeks as %U and %W count them, beginning on weekday `first`.
    def numbered_week_day(year, week, weekday, first, start)
      seventh = first_day(year, 1, start) + 6
      jd = seventh - (seventh + 1 - first) % 7 + 7 * (week - 1) + (weekday - first) % 7
      jd if to_civil(jd, start)[0] == year
    end
  end
  private_constant :Calendar
end
