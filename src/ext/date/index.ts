import type { Exact } from "../../core/rational/exact.ts";
import { roundExact } from "../../core/rational/exact.ts";
import { strftime } from "../../core/time/strftime.ts";
import { argumentError } from "../../object/errors.ts";
import { add, divide, multiply } from "../../object/integer.ts";
import { RString } from "../../object/string.ts";
import type { Integer } from "../../object/value.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { FULL_FORMAT, strptime } from "./strptime.ts";

// Date is written in Ruby, under lib. This lends it Time's formatter, and reads formats.

const { integer, long, string, value } = param;

defineExtension("date_core", (library) => {
  library
    .class("Date")
    .privateSingletonMethod("read_format", [string, string], (_, text, format) => strptime(text, format));
  library
    .class("Date")
    .privateMethod(
      "format_fields",
      [string, integer, long, long, long, long, long, value, integer, long, string],
      (_, format, year, month, day, weekday, yearDay, secondOfDay, fraction, epochSeconds, offset, zone) => {
        if (!format.encoding.asciiCompatible)
          throw argumentError("invalid format (should have ASCII compatible encoding)");
        const nanoseconds = fraction as Exact;
        const milliseconds: Integer = add(multiply(epochSeconds, 1000), divide(roundExact(nanoseconds, "floor"), 1e6));
        const text = strftime(format.bytes, {
          date: { year, month, day, weekday, yearDay },
          secondOfDay,
          nanoseconds,
          epochSeconds,
          offset,
          isUtc: false,
          zoneName: zone.bytes,
          extra: { Q: milliseconds, "+": FULL_FORMAT },
        });
        return new RString(text, format.encoding);
      },
    );
});
