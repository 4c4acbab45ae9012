import { decimalOf } from "../../encoding/digits.ts";
import { US_ASCII, UTF_8 } from "../../encoding/encoding.ts";
import { RRange } from "../../object/range.ts";
import { concatStrings } from "../../object/string-joining.ts";
import { charAtIndex, charsAt, charsWithin, hasPlainEnds } from "../../object/string-slicing.ts";
import { Traits } from "../../object/string-traits.ts";
import { RString, asciiBytes, utf8String } from "../../object/string.ts";
import { shapes } from "../../object/world.ts";
import type { Builder } from "../builder.ts";
import { type Call } from "../calls.ts";
import { testLayout, testTags } from "../guards.ts";
import { Join } from "../joins.ts";
import { booleanOf, evaluated } from "../locals.ts";
import { LENGTH, Tag, between, is, ofShapes, type Type, shapesOf } from "../types.ts";
import { Constant, Digits, SymbolText, type Val } from "../values.ts";
import { type Intrinsic, type Intrinsics, either, expectedTags } from "./intrinsic.ts";
import { madeName } from "./made-names.ts";

/** Null where the encodings cannot be joined. */
function tryConcatenation(parts: RString[]): RString | null {
  try {
    return concatStrings(parts);
  } catch {
    return null;
  }
}

/** Whether the first part that is not US-ASCII is in UTF-8, which makes the result so. */
function leadsWithUtf8(b: Builder, parts: readonly Val[], literals: readonly (RString | null)[]): string {
  return parts.reduceRight((later, part, index) => {
    if (part instanceof Digits || literals[index]?.encoding === US_ASCII) return later;
    if (literals[index] !== null) return String(literals[index].encoding === UTF_8);
    const encoding = `${part.js}.encoding`;
    return `(${encoding} === ${b.ref(UTF_8)} || (${encoding} === ${b.ref(US_ASCII)} && ${later}))`;
  }, "false");
}

/** `concatstrings`. It replaces the operands with the result. UTF-8 parts are joined as JavaScript strings. */
export function concatenate(b: Builder, operands: readonly Val[]): void {
  const name = madeName(b, operands);
  if (name !== undefined) {
    b.drop(operands.length);
    return b.push(name);
  }
  const parts = operands.map((part) => (part instanceof SymbolText ? b.value(part.js, part.type) : part));
  const literals = parts.map((part) => (part instanceof Constant ? (part.value as RString) : null));
  const leads = leadsWithUtf8(b, parts, literals);
  const mayBeUtf8 = leads !== "false" && literals.every((literal) => literal?.isUtf8 ?? true);
  const type = ofShapes([shapes.string]);
  Join.around(b, (end) => {
    const finish = (result: Val): void => {
      b.drop(parts.length);
      b.push(result);
      end.arrive();
    };
    const unknown = parts.filter((part, index) => literals[index] === null && !(part instanceof Digits));
    const surpluses = mayBeUtf8 ? unknown.map((part) => b.temporary(`${part.js}.utf8Surplus`)) : [];
    const fixedSurplus = literals.reduce((sum, literal) => sum + (literal?.utf8Surplus ?? 0), 0);
    b.when(!mayBeUtf8 ? "false" : unknown.length === 0 ? "true" : `${leads} && (${surpluses.join(" | ")}) >= 0`, () => {
      const texts = parts.map((part, index) =>
        part instanceof Digits
          ? `${b.ref(decimalOf)}(${part.number})`
          : literals[index]
            ? b.ref(literals[index].bytes)
            : `${part.js}.bytes`,
      );
      finish(b.value(`${b.ref(utf8String)}(${texts.join(" + ")}, ${[fixedSurplus, ...surpluses].join(" + ")})`, type));
    });
    if (b.state === null) return;
    const result = b.value(`${b.ref(tryConcatenation)}([${b.boxAll(parts)}])`, type);
    b.emit(`if (${result.js} === null) ${b.exit("rare")}`);
    finish(result);
  });
}

/** The condition that a value is the offset of one of the receiver's bytes. */
function testOffset(b: Builder, { receiver }: Call, index: Val): string {
  const isFixnum = testTags(b, index, Tag.Fixnum);
  return allOf(isFixnum, `${index.js} >= 0`, `${index.js} < ${receiver.js}.byteLength`);
}

function allOf(...conditions: string[]): string {
  return conditions.includes("false") ? "false" : conditions.filter((test) => test !== "true").join(" && ") || "true";
}

function testUnfrozen(b: Builder, string: Val): string {
  return b.typeOf(string).shapes?.every((shape) => !shape.frozen) ? "true" : `!${string.js}.shape.frozen`;
}

function isBare(b: Builder, string: Val): boolean {
  return (
    shapesOf(b.typeOf(string))?.every((shape) => shape === shapes.string || shape === shapes.string.asFrozen()) ?? false
  );
}

function asciiConstant(operand: Val): RString | null {
  const value = operand instanceof Constant ? operand.value : null;
  return value instanceof RString && value.frozen && value.isAscii ? value : null;
}

/** Comparing in line gives each literal of a `case` its own feedback, and most fail on their length or address. */
function testEqual(b: Builder, left: Val, right: Val): string {
  const general = `${left.js}.equals(${right.js})`;
  const literal = asciiConstant(left) ?? asciiConstant(right);
  if (literal === null) return general;
  const other = asciiConstant(left) === null ? left.js : right.js;
  const content = `${other}.content`;
  const isSame = `${content} === ${b.ref(literal.bytes)} && ((${other}.traits & ${Traits.Ascii}) !== 0 || ${general})`;
  return `(typeof ${content} === "string" ? ${isSame} : ${general})`;
}

const equals: Intrinsic = (b, call, callBuiltin) => {
  const [other] = call.args;
  const result = (): Val => booleanOf(b, testEqual(b, call.receiver, other));
  return either(b, call, testLayout(b, other, "String"), result, callBuiltin);
};

const element: Intrinsic = (b, call, callBuiltin) => {
  const string = call.receiver.js;
  const [index, count] = call.args.map((argument) => evaluated(b, argument));
  const isFixnum = testTags(b, index, Tag.Fixnum);
  const inline = (condition: string, part: () => string): ReturnType<Intrinsic> =>
    either(b, call, condition, () => b.value(part()), callBuiltin);
  if (call.args.length > 1) {
    const part = (): string => `${b.ref(charsAt)}(${string}, ${index.js}, ${count.js})`;
    return inline(allOf(isFixnum, testTags(b, count, Tag.Fixnum)), part);
  }
  if (expectedTags(b, index, call.site.argumentKinds) & Tag.Fixnum) {
    const isUsual = `${string}.isKnownAscii && ${index.js} >= 0 && ${index.js} < ${string}.byteLength`;
    return inline(
      isFixnum,
      () => `${isUsual} ? ${string}.charAt(${index.js}) : ${b.ref(charAtIndex)}(${string}, ${index.js})`,
    );
  }
  if (index instanceof Constant && !(index.value instanceof RRange)) return undefined;
  const isPlain = allOf(testLayout(b, index, "Range"), `${b.ref(hasPlainEnds)}(${index.js})`);
  return inline(isPlain, () => `${b.ref(charsWithin)}(${string}, ${index.js})`);
};

export function stringIntrinsics(): Intrinsics {
  const type = (): Type => ofShapes([shapes.string]);
  const count =
    (field: string): Intrinsic =>
    (b, { receiver }) =>
      b.value(`${receiver.js}.${field}`, LENGTH);
  return {
    "String#length": count("length"),
    "String#bytesize": count("byteLength"),
    "String#getbyte"(b, call, callBuiltin) {
      const index = evaluated(b, call.args[0]);
      const byte = (): Val => b.value(`${call.receiver.js}.byteAt(${index.js})`, between(0, 255));
      return either(b, call, testOffset(b, call, index), byte, callBuiltin);
    },
    "String#setbyte"(b, call, callBuiltin) {
      const string = call.receiver;
      const [index, byte] = call.args.map((argument) => evaluated(b, argument));
      const mayChange = allOf(testUnfrozen(b, string), `!${string.js}.chilled`);
      const store = (): Val => {
        b.emit(`${string.js}.setByte(${index.js}, ${byte.js} & 255);`);
        return byte;
      };
      return either(
        b,
        call,
        allOf(testOffset(b, call, index), testTags(b, byte, Tag.Fixnum), mayChange),
        store,
        callBuiltin,
      );
    },
    "String#[]": element,
    "String#<<"(b, call, callBuiltin) {
      const { receiver } = call;
      const added = evaluated(b, call.args[0]);
      const isCode = expectedTags(b, added, call.site.argumentKinds) === Tag.Fixnum;
      const text = asciiConstant(added);
      const appends = text
        ? `${receiver.js}.tryAppendAscii(${b.ref(text.bytes)})`
        : `${receiver.js}.${isCode ? "tryAppendByte" : "tryAppend"}(${added.js})`;
      const isExpected = isCode ? testTags(b, added, Tag.Fixnum) : testLayout(b, added, "String");
      const condition = allOf(isExpected, testUnfrozen(b, receiver), appends);
      return either(b, call, condition, () => receiver, callBuiltin);
    },
    "String#+@"(b, { receiver }) {
      const string = receiver.js;
      const isLocked = `${string}.frozen || ${string}.chilled`;
      return isBare(b, receiver) ? b.value(`${isLocked} ? ${string}.copy() : ${string}`, type()) : undefined;
    },
    "String#ord"(b, call, callBuiltin) {
      const string = call.receiver.js;
      const code = (): Val => b.value(`${string}.byteAt(0)`, between(0, 127));
      return either(b, call, `${string}.isKnownAscii && ${string}.byteLength > 0`, code, callBuiltin);
    },
    "String#to_s": (b, { receiver }) => (isBare(b, receiver) ? receiver : undefined),
    "String#empty?": (b, { receiver }) => booleanOf(b, `${receiver.js}.byteLength === 0`),
    "String#==": equals,
    "Integer#to_s": (b, { receiver, args }) => {
      if (args.length > 0 || !is(b.typeOf(receiver), Tag.Fixnum)) return undefined;
      const text = `${b.ref(asciiBytes)}(${b.ref(decimalOf)}(${receiver.js}))`;
      // Only an interpolation is sure not to keep or change the String.
      return b.op.instruction.op === "objtostring" ? new Digits(text, receiver.js) : b.value(text, type());
    },
    "%Primitive#string_bytesize": (b, { args }) => b.value(`${args[0].js}.byteLength`, LENGTH),
    "%Primitive#string_byte_at": (b, { args }) => b.value(`${args[0].js}.byteAt(${b.box(args[1])})`, between(0, 255)),
    "%Primitive#string_char_at": (b, { args }) => b.value(`${args[0].js}.charAt(${b.box(args[1])})`, type()),
  };
}
