import { rubyError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { toLong, toStr } from "../../vm/conversion.ts";
import { Input, MAJOR_VERSION, MINOR_VERSION, longTail, tooShort } from "./format.ts";

/**
 * What follows each type byte: `.` an object, `b` a byte, `n` a long, `s` counted bytes, `w` counted 16-bit words,
 * `*` counted objects and `=` counted pairs of objects.
 */
const GRAMMAR: Readonly<Record<string, string | undefined>> = {
  ...{ i: "n", "@": "n", ";": "n", l: "bw", f: "s", ":": "s", '"': "s", "/": "sb", c: "s", m: "s", M: "s" },
  ...{ "[": "*", "{": "=", "}": "=.", I: ".=", e: "..", C: "..", o: ".=", S: ".=", u: ".s", U: "..", d: ".." },
};

/** Takes one dump from an IO, and not a byte more. It stops early at whatever the loader will refuse. */
export function* readDump(io: Value): Task<string> {
  let bytes = "";
  function* byte(): Task<number> {
    const read = yield send(io, "getbyte");
    if (read === null) throw rubyError("EOFError", "end of file reached");
    const value = (typeof read === "number" ? read : yield* toLong(read)) & 0xff;
    bytes += String.fromCharCode(value);
    return value;
  }
  function* take(count: number): Task<string> {
    if (count <= 0) return "";
    const read = yield send(io, "read", count);
    const chunk = read === null ? "" : (yield* toStr(read)).bytes;
    if (chunk.length !== count) throw tooShort();
    bytes += chunk;
    return chunk;
  }
  function* long(): Task<number> {
    const first = yield* byte();
    return new Input(String.fromCharCode(first) + (yield* take(longTail(first)))).long();
  }

  if ((yield* byte()) !== MAJOR_VERSION) return bytes + String.fromCharCode(yield* byte());
  if ((yield* byte()) > MINOR_VERSION) return bytes;
  // A number stands for that many objects.
  const expected: (string | number)[] = [1];
  for (let next; (next = expected.pop()) !== undefined;) {
    if (typeof next === "number" && next <= 0) continue;
    if (typeof next === "number") expected.push(next - 1, ".");
    else if (next === "b") yield* byte();
    else if (next === "n") yield* long();
    else if (next === "s" || next === "w") yield* take((yield* long()) * (next === "s" ? 1 : 2));
    else if (next === "*" || next === "=") expected.push((yield* long()) * (next === "*" ? 1 : 2));
    else {
      const type = String.fromCharCode(yield* byte());
      const parts = "0TF".includes(type) ? "" : GRAMMAR[type];
      if (parts === undefined) break;
      for (let index = parts.length - 1; index >= 0; index--) expected.push(parts[index]);
    }
  }
  return bytes;
}
