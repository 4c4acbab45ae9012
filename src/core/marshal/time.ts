import type { RBasic } from "../../object/basic.ts";
import { typeError } from "../../object/errors.ts";
import { getInstanceVariable, setInstanceVariable } from "../../object/instance-variables.ts";
import { add, divide, modulo, multiply, subtract } from "../../object/integer.ts";
import type { Task } from "../../object/result.ts";
import { RString, binaryString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { isInteger } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { checkSend } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import { absolute } from "../integer/functions.ts";
import { quietly } from "../numeric/kernel.ts";
import { type Exact, addExact, isExact, roundExact, subtractExact } from "../rational/exact.ts";
import { newRational } from "../rational/value.ts";
import { DAY, civilFromDays, daysFromCivil } from "../time/calendar.ts";
import { Mode, hasZoneObject, newTime, offsetOf, time } from "../time/value.ts";
import { variablesOf } from "./fields.ts";
import { Input, counted, magnitudeBytes, magnitudeOf } from "./format.ts";

// A Time is two words of bit fields that give it in UTC to the microsecond. The rest rides on the String as variables.

const FIRST_YEAR = 1900;
const LAST_YEAR = FIRST_YEAR + 0xffff;

function copyVariables(from: RBasic, to: RBasic): void {
  for (const [name, value] of variablesOf(from)) if (name.startsWith("@")) setInstanceVariable(to, name, value);
}

time.privateMethod("_dump", [param.optionalValue], function* (self) {
  const offset = offsetOf(self);
  const { year, month, day } = civilFromDays(divide(self.s0, DAY));
  const second = modulo(self.s0, DAY) as number;
  const microseconds = Math.floor(Number(roundExact(self.s1, "floor")) / 1000);
  const kept = Math.max(FIRST_YEAR, Math.min(LAST_YEAR, Number(year)));
  const words = Buffer.alloc(8);
  words.writeInt32LE(
    (1 << 31) |
      (self.s2 === Mode.Utc ? 1 << 30 : 0) |
      ((kept - FIRST_YEAR) << 14) |
      ((month - 1) << 10) |
      (day << 5) |
      (second / 3600),
  );
  words.writeInt32LE((((second / 60) % 60) << 26) | ((second % 60) << 20) | microseconds, 4);
  const data = binaryString(
    words.toString("latin1") + (kept === year ? "" : counted(magnitudeBytes(absolute(subtract(year, kept)), 1))),
  );
  copyVariables(self, data);

  const rest = subtractExact(self.s1, microseconds * 1000);
  if (rest.s0 !== 0) {
    setInstanceVariable(data, "nano_num", rest.s0);
    setInstanceVariable(data, "nano_den", rest.s1);
  }
  const digits = `${roundExact(rest, "floor")}0`.padStart(4, "0").replace(/00$/, "");
  if (digits !== "00")
    setInstanceVariable(data, "submicro", binaryString(Buffer.from(digits, "hex").toString("latin1")));
  if (self.s2 !== Mode.Utc) setInstanceVariable(data, "offset", offset);
  setInstanceVariable(data, "zone", yield hasZoneObject(self) ? send(self.s4, "name") : send(self, "zone"));
  return data;
});

function subMicroseconds(data: RString): Exact {
  const numerator = getInstanceVariable(data, "nano_num");
  const denominator = getInstanceVariable(data, "nano_den");
  if (isInteger(numerator) && isInteger(denominator)) return newRational(numerator, denominator);
  const packed = getInstanceVariable(data, "submicro");
  if (!(packed instanceof RString)) return 0;
  const digits = Buffer.from(packed.bytes, "latin1").toString("hex").padEnd(3, "0").slice(0, 3);
  return /^\d+$/.test(digits) ? Number(digits) : 0;
}

time.privateSingletonMethod("_load", [param.string], function* (klass, data) {
  if (data.byteLength < 8) throw typeError("marshaled time format differ");
  const words = Buffer.from(data.bytes, "latin1");
  const high = words.readInt32LE(0);
  const low = words.readUInt32LE(4);
  // Without the top bit, it is the older form: seconds and microseconds.
  if (high >= 0) return newTime(high, low * 1000, klass);
  const kept = FIRST_YEAR + ((high >> 14) & 0xffff);
  const beyond = data.byteLength > 8 ? magnitudeOf(new Input(data.bytes.slice(8)).counted()) : 0;
  const months = (high >> 10) & 15;
  const year = add(kept + Math.floor(months / 12), multiply(beyond, kept === FIRST_YEAR ? -1 : 1));
  const days = daysFromCivil(year, (months % 12) + 1, (high >> 5) & 31);
  const seconds = add(multiply(days, DAY), (high & 31) * 3600 + (low >>> 26) * 60 + ((low >> 20) & 63));
  const result = newTime(seconds, addExact((low & 0xfffff) * 1000, subMicroseconds(data)), klass);
  copyVariables(data, result);
  if ((high & (1 << 30)) !== 0) return yield send(result, "__set_offset", symbol("UTC"));

  const offset = getInstanceVariable(data, "offset") ?? null;
  if (isExact(offset) && absolute(roundExact(offset, "truncate")) < DAY) yield send(result, "__set_offset", offset);
  const zone = getInstanceVariable(data, "zone");
  if (!(zone instanceof RString) || !zone.isValid || zone.bytes.includes("\0")) return result;
  const found = (yield* quietly(checkSend(klass, "find_timezone", zone) as Task)) ?? null;
  if (found !== null) return yield send(result, "__move_to", found);
  if (result.s2 === Mode.Fixed) result.s4 = symbol(zone.text);
  return result;
});
