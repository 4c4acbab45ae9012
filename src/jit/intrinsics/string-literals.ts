import type { ByteString } from "../../encoding/text.ts";
import { stringCode } from "../../object/hash-code.ts";
import type { MethodBody } from "../../object/method-entry.ts";
import type { Traits } from "../../object/string-traits.ts";
import { RString } from "../../object/string.ts";
import { shapes } from "../../object/world.ts";
import { NativeMethod } from "../../vm/native-method.ts";
import { type Op, OpKind } from "../../vm/op.ts";
import type { Builder } from "../builder.ts";
import { type Call, withOperands } from "../calls.ts";
import { evaluated } from "../locals.ts";
import { ofShapes } from "../types.ts";
import { LentLiteral, MadeName, type Val } from "../values.ts";
import { takesName } from "./made-names.ts";

/** Builtins that neither change nor keep a String operand, nor show it to Ruby code. */
const READS_ARGUMENTS = `<< + == eql? <=> [] include? index rindex start_with? end_with? count delete tr tr! squeeze split
  partition rpartition chomp delete_prefix delete_suffix ljust rjust center sub sub! casecmp casecmp? unpack unpack1`;
const READS_RECEIVER = ["String#+", "String#*", "String#%", "String#include?"];
const READS_FIRST = ["Array#join", "Array#pack", "Kernel#sprintf", "Time#strftime"];

let readingArguments: Set<string> | undefined;

/** `position` is zero for the receiver. Without a second argument `gsub` may keep its first in an Enumerator. */
function onlyReads(body: MethodBody | undefined, position: number, count: number): boolean {
  if (!(body instanceof NativeMethod)) return false;
  const { label } = body;
  if (position === 0) return READS_RECEIVER.includes(label);
  readingArguments ??= new Set(READS_ARGUMENTS.split(/\s+/).map((name) => `String#${name}`));
  return (
    readingArguments.has(label) ||
    (position === 1 && READS_FIRST.includes(label)) ||
    (count === 2 && label.startsWith("String#gsub"))
  );
}

/** How far ahead to look for the call that takes a literal. */
const REACH = 24;

function isStraight({ kind }: Op): boolean {
  const pushes = kind === OpKind.PutValue || kind === OpKind.GetLocal || kind === OpKind.GetVariable;
  return pushes || kind === OpKind.PutSelf || kind === OpKind.Send || kind === OpKind.Operation;
}

/** Whether what the current instruction pushes goes straight to a call whose methods so far all suit it. */
export function isUsedAs(b: Builder, suits: typeof onlyReads): boolean {
  const { ops } = b.activation.code;
  let above = 0;
  for (let pc = b.frame.pc + 1; pc < b.frame.pc + REACH && isStraight(ops[pc]); pc++) {
    const { kind, site, pops, pushes } = ops[pc];
    if (pops > above) {
      if (kind !== OpKind.Send || site === null || site.countBit === 0 || site.targets.length === 0) return false;
      return site.targets.every(({ method }) => suits(method?.body, pops - 1 - above, site.argc));
    }
    above += pushes - pops;
  }
  return false;
}

function knownString(bytes: ByteString, traits: Traits, surplus: number, code: number): RString {
  const string = new RString(bytes, traits, shapes.string, surplus);
  string.bytesCode = code;
  return string;
}

/** `putstring`. All that a String can know of itself is worked out now. */
export function copyLiteral(b: Builder, literal: RString, chill: Traits | 0): Val {
  stringCode(literal);
  const surplus = literal.byteLength - literal.length;
  const facts = [b.ref(literal.bytes), literal.scanned() | chill, surplus, literal.bytesCode];
  const copy = `${b.ref(knownString)}(${facts.join(", ")})`;
  return isUsedAs(b, onlyReads) ? new LentLiteral(copy, b.constant(literal)) : b.value(copy, ofShapes([shapes.string]));
}

/** The call with each LentLiteral shared or copied, now that its method is known. */
export function withLiteralsSettled(b: Builder, call: Call, body: MethodBody): Call {
  const operands = [call.receiver, ...call.args];
  if (!operands.some((operand) => operand instanceof LentLiteral)) return call;
  const [receiver, ...args] = operands.map((operand, position) => {
    if (!(operand instanceof LentLiteral)) return operand;
    const suits = operand instanceof MadeName ? takesName : onlyReads;
    return suits(body, position, call.args.length) ? operand.shared : evaluated(b, operand);
  });
  return withOperands(call, receiver, args);
}
