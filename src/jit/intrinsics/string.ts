import { UTF_8 } from "../../encoding/encoding.ts";
import { RString, asciiBytes, concatStrings } from "../../object/string.ts";
import { shapes } from "../../object/world.ts";
import type { Builder } from "../builder.ts";
import { testLayout, testTags } from "../guards.ts";
import { Join } from "../joins.ts";
import { booleanOf, evaluated } from "../locals.ts";
import { LENGTH, Tag, between, is, ofShapes } from "../types.ts";
import { Constant, Digits, type Val } from "../values.ts";
import { type Intrinsic, type Intrinsics, either } from "./intrinsic.ts";

/** Null where the encodings cannot be joined. */
function tryConcatenation(parts: RString[]): RString | null {
  try {
    return concatStrings(parts);
  } catch {
    return null;
  }
}

/** `concatstrings`. It replaces the operands with the result. ASCII parts are joined as JavaScript strings. */
export function concatenate(b: Builder, parts: readonly Val[]): void {
  const literals = parts.map((part) => (part instanceof Constant ? (part.value as RString) : null));
  const mayBeAscii = literals[0]?.encoding === UTF_8 && literals.every((literal) => literal?.isAscii ?? true);
  const type = ofShapes([shapes.string]);
  Join.around(b, (end) => {
    const finish = (result: Val): void => {
      b.drop(parts.length);
      b.push(result);
      end.arrive();
    };
    const unknown = parts.filter((part, index) => literals[index] === null && !(part instanceof Digits));
    b.when(mayBeAscii ? unknown.map((part) => `${part.js}.isAscii`).join(" && ") || "true" : "false", () => {
      const texts = parts.map((part, index) =>
        part instanceof Digits ? part.number : literals[index] ? b.ref(literals[index].bytes) : `${part.js}.bytes`,
      );
      finish(b.value(`${b.ref(asciiBytes)}(${texts.join(" + ")}, ${b.ref(UTF_8)})`, type));
    });
    if (b.state === null) return;
    const result = b.value(`${b.ref(tryConcatenation)}([${b.boxAll(parts)}])`, type);
    b.emit(`if (${result.js} === null) ${b.exit("rare")}`);
    finish(result);
  });
}

export function stringIntrinsics(): Intrinsics {
  const count =
    (field: string): Intrinsic =>
    (b, { receiver }) =>
      b.value(`${receiver.js}.${field}`, LENGTH);
  return {
    "String#length": count("length"),
    "String#bytesize": count("byteLength"),
    "String#getbyte"(b, call, callBuiltin) {
      const [string, index] = [call.receiver.js, evaluated(b, call.args[0])];
      const isFixnum = testTags(b, index, Tag.Fixnum);
      const inside =
        isFixnum === "false" ? isFixnum : `${isFixnum} && ${index.js} >= 0 && ${index.js} < ${string}.byteLength`;
      return either(b, call, inside, () => b.value(`${string}.byteAt(${index.js})`, between(0, 255)), callBuiltin);
    },
    "String#empty?": (b, { receiver }) => booleanOf(b, `${receiver.js}.byteLength === 0`),
    "String#==": (b, call, callBuiltin) => {
      const [other] = call.args;
      const equal = (): Val => booleanOf(b, `${call.receiver.js}.equals(${other.js})`);
      return either(b, call, testLayout(b, other, "String"), equal, callBuiltin);
    },
    "Integer#to_s": (b, { receiver, args }) => {
      // Only an interpolation is sure not to keep or change the String.
      if (args.length > 0 || b.op.instruction.op !== "objtostring" || !is(b.typeOf(receiver), Tag.Fixnum))
        return undefined;
      return new Digits(`${b.ref(asciiBytes)}("" + ${receiver.js})`, receiver.js);
    },
  };
}
