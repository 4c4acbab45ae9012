import { bitAt } from "../../object/integer.ts";
import { type CallSite, Kind } from "../../vm/call-site.ts";
import type { Builder } from "../builder.ts";
import { type Call, withOperands } from "../calls.ts";
import { NEW_TYPE, guardRange, guardTags, testTags } from "../guards.ts";
import { Join } from "../joins.ts";
import { booleanOf, evaluated } from "../locals.ts";
import { newArray } from "../objects.ts";
import { FIXNUM, INT32, INT32_MAX, MAX, Tag, between, is, isInt32, tagged, union } from "../types.ts";
import { type Val, WideInteger } from "../values.ts";
import { folded } from "./folding.ts";
import { fixnumOperation, testZero } from "./integer.ts";
import { DONE, type Intrinsic, type Intrinsics, expectedTags, finish, integerOrder } from "./intrinsic.ts";
import { type IntegerOperator, constantOf, wideComparison, wideComplement, wideOperation } from "./wide-integer.ts";

/** Inline code for operands with these tags. Undefined calls the builtin. */
type Variant = readonly [left: number, right: number, compile: (left: Val, right: Val) => Val | undefined];

/** Tests for each variant that the profile suggests. If they cover all that it has seen, the last is a guard. */
function compileVariants(b: Builder, call: Call, variants: readonly Variant[], callBuiltin: () => void): typeof DONE {
  const [left, right] = [call.receiver, call.args[0]];
  const leftTags = expectedTags(b, left, call.site.receiverKinds);
  const rightTags = expectedTags(b, right, call.site.argumentKinds);
  const likely = variants.filter((variant) => variant[0] & leftTags && variant[1] & rightTags);
  const covered = likely.reduce((tags, variant) => tags | variant[1], 0);
  const complete =
    !b.cautious && (rightTags & ~covered) === 0 && likely.every((variant) => (leftTags & ~variant[0]) === 0);
  Join.around(b, (end) => {
    likely.forEach(([wantedLeft, wantedRight, compile], index) => {
      if (b.state === null) return;
      const run = (): void => {
        b.state!.learn(left, tagged(wantedLeft));
        b.state!.learn(right, tagged(wantedRight));
        const result = compile(left, right);
        if (result === undefined) callBuiltin();
        else finish(b, call, result);
        end.arrive();
      };
      const tests = [testTags(b, left, wantedLeft), testTags(b, right, wantedRight)].filter((test) => test !== "true");
      if (tests.includes("false")) return;
      const condition = tests.join(" && ") || "true";
      if (!complete || index < likely.length - 1) return b.when(condition, run);
      b.guard(condition, NEW_TYPE);
      run();
    });
    if (b.state !== null) callBuiltin();
    end.arrive();
  });
  return DONE;
}

const COMPARISONS = { "<": "<", "<=": "<=", ">": ">", ">=": ">=", "==": "===", "===": "===" } as const;
const FLOAT_ARITHMETIC: readonly string[] = ["+", "-", "*", "/"];

/** A Fixnum or Float as a raw number. */
function asNumber(b: Builder, value: Val): string {
  return is(b.typeOf(value), Tag.Float) ? b.unbox(value) : value.js;
}

/** An operator on two raw numbers, at least one a Float unless it compares. */
function floatOperation(b: Builder, operator: string, left: Val, right: Val): Val {
  const [x, y] = [asNumber(b, left), asNumber(b, right)];
  if (operator in COMPARISONS) return booleanOf(b, `${x} ${COMPARISONS[operator as keyof typeof COMPARISONS]} ${y}`);
  return b.double(`${x} ${operator} ${y}`);
}

function floatOperator(operator: string): Intrinsic {
  return (b, call, callBuiltin) => {
    const compile = (left: Val, right: Val): Val => floatOperation(b, operator, left, right);
    const variants: Variant[] = [
      [Tag.Float, Tag.Float, compile],
      [Tag.Float, Tag.Fixnum, compile],
    ];
    return compileVariants(b, withOperands(call, call.receiver, [evaluated(b, call.args[0])]), variants, callBuiltin);
  };
}

function integerComparison(operator: string): Intrinsic {
  return (b, call, callBuiltin) => {
    const compile = (left: Val, right: Val): Val => floatOperation(b, operator, left, right);
    if (constantOf(call.receiver) !== undefined && constantOf(call.args[0]) !== undefined)
      return folded(b, operator, call);
    if (operator === "==" && constantOf(call.args[0]) === 0 && is(b.typeOf(call.receiver), Tag.Fixnum))
      return booleanOf(b, testZero(b, call.receiver));
    const operands = withOperands(call, evaluated(b, call.receiver), [evaluated(b, call.args[0])]);
    const tags = operandTags(b, operands);
    const order = (left: Val, right: Val): Val => booleanOf(b, wideComparison(b, operator, left.js, right.js));
    // No Integer has both forms, so `===` serves for all.
    const variants: Variant[] = [
      [...tags, tags.includes(Tag.Integer) && operator[0] !== "=" ? order : compile],
      [Tag.Fixnum, Tag.Float, compile],
    ];
    return compileVariants(b, operands, variants, callBuiltin);
  };
}

/** Integer if the operand has been a Bignum, and otherwise Fixnum. */
function integerTags(b: Builder, value: Val, kinds: number): Tag {
  const isWide = value instanceof WideInteger || (kinds !== 0 && (expectedTags(b, value, kinds) & Tag.Bignum) !== 0);
  return isWide ? Tag.Integer : Tag.Fixnum;
}

function operandTags(b: Builder, { receiver, args, site }: Call): [Tag, Tag] {
  return [integerTags(b, receiver, site.receiverKinds), integerTags(b, args[0], site.argumentKinds)];
}

function integerOperator(operator: IntegerOperator): Intrinsic {
  return (b, call, callBuiltin) => {
    const known = folded(b, operator, call);
    if (known !== undefined) return known;
    const tags = operandTags(b, call);
    const operation = tags.includes(Tag.Integer) ? wideOperation : fixnumOperation;
    const variants: Variant[] = [[...tags, (left, right) => operation(b, operator, left, right, call.site)]];
    if (FLOAT_ARITHMETIC.includes(operator) && !(call.receiver instanceof WideInteger)) {
      variants.push([Tag.Fixnum, Tag.Float, (left, right) => floatOperation(b, operator, left, right)]);
    }
    return compileVariants(b, call, variants, callBuiltin);
  };
}

/** A method of Integer without arguments, inlined for Fixnums. */
function onFixnum(compile: (b: Builder, js: string, value: Val) => Val | undefined): Intrinsic {
  return (b, { receiver, site, args, keywords }) => {
    if (args.length + keywords.keys.length > 0 || receiver instanceof WideInteger) return undefined;
    if (!is(b.typeOf(receiver), Tag.Fixnum) && (b.cautious || site.receiverKinds & Kind.Bignum)) return undefined;
    guardTags(b, receiver, Tag.Fixnum);
    return compile(b, receiver.js, receiver);
  };
}

function onFloat(compile: (b: Builder, js: string, site: CallSite) => Val | undefined): Intrinsic {
  return (b, { receiver, args, keywords, site }) =>
    args.length + keywords.keys.length > 0 ? undefined : compile(b, b.unbox(receiver), site);
}

function rounding(method: "trunc" | "floor" | "ceil" | "round"): Intrinsic {
  return onFloat((b, js, site) => {
    if (b.cautious) return undefined;
    const rounded = b.temporary(
      method === "round" ? `${js} < 0 ? -Math.round(-(${js})) : Math.round(${js})` : `Math.${method}(${js})`,
    );
    const isSmall = (site.resultKinds & ~(Kind.Small | Kind.Negative)) === 0;
    const result = isSmall ? b.value(`${rounded} | 0`, INT32) : b.value(`${rounded} + 0`, FIXNUM);
    b.guard(isSmall ? `${result.js} === ${rounded}` : `Math.abs(${rounded}) <= ${MAX}`);
    return result;
  });
}

function squareFixnum(b: Builder, { receiver, args, site }: Call): Val | undefined {
  const isSquare = args[0] === b.constant(2) && is(b.typeOf(receiver), Tag.Fixnum);
  return isSquare ? fixnumOperation(b, "*", receiver, receiver, site) : undefined;
}

/** Calls a builtin's `formula` on its arguments, after the receiver of an operator. NaN leaves it to the builtin. */
export function formulaCall(formula: (...operands: number[]) => number): Intrinsic {
  return (b, { receiver, args, site }) => {
    const isOperator = args.length < formula.length;
    if (isOperator && site.name === "**" && args[0] === b.constant(2))
      return floatOperation(b, "*", receiver, receiver);
    const operands = isOperator ? [receiver, ...args] : args;
    if (b.cautious || operands.length !== formula.length || site.argumentKinds & (Kind.Bignum | Kind.Other))
      return undefined;
    const isNumber = (value: Val): boolean => (b.typeOf(value).tags & (Tag.Fixnum | Tag.Float)) !== 0;
    if (!operands.every((operand) => isNumber(operand) && !(operand instanceof WideInteger))) return undefined;
    const numbers = operands.map((operand, index) => {
      const seen = index === operands.length - 1 ? site.argumentKinds : 0;
      const tags = expectedTags(b, operand, seen) & (Tag.Fixnum | Tag.Float);
      guardTags(b, operand, tags);
      if (tags !== (Tag.Fixnum | Tag.Float)) return asNumber(b, operand);
      const boxed = b.temporary(b.box(operand));
      return `(typeof ${boxed} === "number" ? ${boxed} : ${boxed}.value)`;
    });
    const result = b.double(`${b.ref(formula)}(${numbers.join(", ")})`);
    b.guard(`${result.js} === ${result.js}`);
    return result;
  };
}

const squareRoot: Intrinsic = (b, { args: [argument], site }) => {
  const tag = expectedTags(b, argument, site.argumentKinds);
  if (b.cautious || (tag !== Tag.Float && tag !== Tag.Fixnum) || argument instanceof WideInteger) return undefined;
  guardTags(b, argument, tag);
  const number = b.temporary(asNumber(b, argument));
  b.guard(`${number} >= 0`);
  // The root of -0.0 is 0.0 in Ruby.
  return b.double(`Math.sqrt(${number}) + 0`);
};

export function numericIntrinsics(): Intrinsics {
  const table: Record<string, Intrinsic> = {
    "Integer#even?": onFixnum((b, js) => booleanOf(b, `(${js} & 1) === 0`)),
    "Integer#odd?": onFixnum((b, js) => booleanOf(b, `(${js} & 1) !== 0`)),
    "Integer#zero?": onFixnum((b, _js, value) => booleanOf(b, testZero(b, value))),
    "Integer#positive?": onFixnum((b, js) => booleanOf(b, `${js} > 0`)),
    "Integer#negative?": onFixnum((b, js) => booleanOf(b, `${js} < 0`)),
    "Integer#succ": (b, call, callBuiltin) =>
      integerOperator("+")(b, withOperands(call, call.receiver, [b.constant(1)]), callBuiltin),
    "Integer#pred": (b, call, callBuiltin) =>
      integerOperator("-")(b, withOperands(call, call.receiver, [b.constant(1)]), callBuiltin),
    "Integer#<=>"(b, call, callBuiltin) {
      if (call.receiver instanceof WideInteger || call.args[0] instanceof WideInteger) return undefined;
      const order = (left: Val, right: Val): Val => integerOrder(b, left.js, right.js);
      return compileVariants(b, call, [[...operandTags(b, call), order]], callBuiltin);
    },
    "Integer#**": (b, call) => folded(b, "**", call) ?? squareFixnum(b, call),
    "Integer#~"(b, { receiver, site }) {
      if (b.cautious || integerTags(b, receiver, site.receiverKinds) === Tag.Integer)
        return wideComplement(b, receiver);
      guardRange(b, receiver, site.receiverKinds & (Kind.Unsigned | Kind.Wide) ? between(-MAX, MAX - 1) : INT32);
      const type = b.typeOf(receiver);
      return b.value(isInt32(type) ? `~${receiver.js}` : `-1 - ${receiver.js}`, between(-1 - type.max, -1 - type.min));
    },
    "Integer#[]"(b, { receiver, args, site }) {
      if (args.length !== 1 || b.cautious || site.argumentKinds !== Kind.Small) return undefined;
      if (args[0] instanceof WideInteger) return undefined;
      guardRange(b, args[0], between(0, 2 ** 30));
      if (receiver instanceof WideInteger || site.receiverKinds & ~(Kind.Small | Kind.Negative))
        return b.value(`${b.ref(bitAt)}(${receiver.js}, ${args[0].js})`, between(0, 1));
      guardRange(b, receiver, INT32);
      return b.value(`${receiver.js} >> (${args[0].js} < 31 ? ${args[0].js} : 31) & 1`, between(0, 1));
    },
    "Integer#divmod"(b, { receiver, args: [divisor], site }) {
      if (b.cautious || site.argumentKinds !== Kind.Small || site.receiverKinds & Kind.Bignum) return undefined;
      if (
        receiver instanceof WideInteger ||
        testTags(b, divisor, Tag.Fixnum) === "false" ||
        divisor instanceof WideInteger
      )
        return undefined;
      guardTags(b, receiver, Tag.Fixnum);
      guardRange(b, divisor, between(1, INT32_MAX));
      const parts = (["/", "%"] as const).map((operator) => fixnumOperation(b, operator, receiver, divisor, site)!);
      return newArray(b, b.position, parts);
    },
    "Float#<=>"(b, call, callBuiltin) {
      const order = (left: Val, right: Val): Val => {
        const [x, y] = [b.unbox(left), b.unbox(right)];
        return b.value(
          `${x} < ${y} ? -1 : ${x} > ${y} ? 1 : ${x} === ${y} ? 0 : null`,
          union(between(-1, 1), tagged(Tag.Nil)),
        );
      };
      return compileVariants(b, call, [[Tag.Float, Tag.Float, order]], callBuiltin);
    },
    "Float#zero?": onFloat((b, js) => booleanOf(b, `${js} === 0`)),
    "Float#positive?": onFloat((b, js) => booleanOf(b, `${js} > 0`)),
    "Float#negative?": onFloat((b, js) => booleanOf(b, `${js} < 0`)),
    "Float#nan?": onFloat((b, js) => booleanOf(b, `${js} !== ${js}`)),
    "Integer#to_f": onFixnum((b, js) => b.double(`+${js}`)),
    "Integer#abs": onFixnum((b, js) => b.value(`Math.abs(${js})`, between(0, MAX))),
    "Integer#-@": onFixnum((b, js, value) =>
      b.value(`0 - ${js}`, between(0 - b.typeOf(value).max, 0 - b.typeOf(value).min)),
    ),
    "Float#-@": onFloat((b, js) => b.double(`-${js}`)),
    "Float#abs": onFloat((b, js) => b.double(`Math.abs(${js})`)),
    "Float#to_f": (_b, { receiver }) => receiver,
    "Float#to_i": rounding("trunc"),
    "Float#floor": rounding("floor"),
    "Float#ceil": rounding("ceil"),
    "Float#round": rounding("round"),
    "Float#finite?": onFloat((b, js) => booleanOf(b, `Math.abs(${js}) < Infinity`)),
    "Math.sqrt": squareRoot,
  };
  for (const name of ["to_i", "round", "floor", "ceil"]) table[`Integer#${name}`] = onFixnum((_b, _js, value) => value);
  for (const operator of ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"] as const) {
    table[`Integer#${operator}`] = integerOperator(operator);
  }
  for (const operator of Object.keys(COMPARISONS)) table[`Integer#${operator}`] = integerComparison(operator);
  for (const operator of [...FLOAT_ARITHMETIC, ...Object.keys(COMPARISONS)])
    table[`Float#${operator}`] = floatOperator(operator);
  return table;
}
