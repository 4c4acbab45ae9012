import { canFuse } from "../../bytecode.ts";
import type { CallData } from "../../instruction.ts";
import { DEFINED_KINDS, EVENTS, MAX_COUNT, OPERANDS, type OperandKind, callFlagNamed } from "../operands.ts";
import type { Runtime } from "../runtime.ts";
import { Cursor, ListingError, UnfinishedRegexp } from "./cursor.ts";
import type { Line } from "./sections.ts";

/** An instruction as it is written. Its targets, locals and bodies are still text. */
export interface Written {
  readonly op: string;
  readonly fields: Record<string, unknown>;
}

export interface WrittenLine {
  /** What a jump may call it: its offset, or a label. */
  readonly names: readonly string[];
  /** Two for a fused instruction, and none after a label that stands alone. */
  readonly parts: readonly Written[];
  readonly sourceLine: number | null;
  readonly events: number;
}

/** What CRuby's `--dump=insns` prints in place of a keyword's name. */
export const UNNAMED_KEYWORD = /^#<Symbol:/;

const START = /^(?:(\d+)\s+)?(?:([A-Za-z_]\w*):(?:\s+|$))?(\w*)\s*/;
const MARKS = /\[((?:Li|Cl|En|Ca|Re|Cc|Cr|Bc|Br|Rs)+)\]$/;
const SOURCE_LINE = /\( {0,4}(-?\d+)\)$/;
const CALL = /<calldata!(?:mid:(.+?),\s*)?argc:(\d+)(?:,\s*kw:\[(.*?)\])?(?:,\s*([A-Z_|]+))?>/y;

function readCount(cursor: Cursor, digits = cursor.take(/\d+/y, "a number")[0]): number {
  if (Number(digits) > MAX_COUNT) throw new ListingError(cursor.line, `${digits} is too large`);
  return Number(digits);
}

function readCall(cursor: Cursor): CallData {
  const [, name = "", argc, keywords, flags] = cursor.take(CALL, "<calldata!mid:NAME, argc:COUNT, FLAGS>");
  let bits = 0;
  for (const flag of flags?.split("|") ?? []) {
    const bit = callFlagNamed(flag);
    if (bit === undefined) throw new ListingError(cursor.line, `unknown call flag ${flag}`);
    bits |= bit;
  }
  return { name, argc: readCount(cursor, argc), flags: bits, keywords: keywords ? keywords.split(",") : [] };
}

function readOperand(cursor: Cursor, kind: OperandKind): unknown {
  switch (kind) {
    case "count":
    case "keywordBits":
      return readCount(cursor);
    case "boolean":
      return cursor.take(/true|false/y, "true or false")[0] === "true";
    case "definedName":
    case "name":
      return kind === "definedName" && cursor.accept(/false/y) ? "" : cursor.symbol();
    case "local":
      return cursor.take(/[^\s,]+/y, "a local such as name@0")[0];
    case "offset":
      return cursor.take(/\w+/y, "an offset or a label")[0].replace(/^0+(?=\d)/, "");
    case "call":
    case "equalsCall":
      return readCall(cursor);
    case "body":
    case "block":
      return cursor.take(/[^,]+/y, "the name of a body")[0];
    case "path":
      return cursor.take(/<ic:\d* ([^\s>]+)>/y, "<ic:0 Name>")[1].split("::");
    case "cases":
      return cursor.take(/<cdhash>/y, "<cdhash>") && [];
    case "type":
      return cursor.take(/T_(ARRAY|HASH|STRING)/y, "T_ARRAY, T_HASH or T_STRING")[1].toLowerCase();
    case "definedKind": {
      const [text] = cursor.take(/[a-z -]+/y, "a kind of definition");
      const known = Object.entries(DEFINED_KINDS).find(([, [name]]) => name === text);
      if (known === undefined) throw new ListingError(cursor.line, `unknown kind of definition '${text}'`);
      return known[0];
    }
    case "constant":
    case "literal":
    case "string":
    case "values":
    case "pairs":
      return cursor[kind]();
    default:
      return cursor.take(/<is:\d+>/y, "<is:0>");
  }
}

function opcodesOf(name: string, line: number): string[] {
  if (OPERANDS.has(name)) return [name];
  for (const first of OPERANDS.keys()) {
    const second = name.slice(first.length + 1);
    if (name.startsWith(`${first}_`) && OPERANDS.has(second) && canFuse(first, second)) return [first, second];
  }
  throw new ListingError(line, `unknown instruction '${name}'`);
}

function readParts(name: string, cursor: Cursor): Written[] {
  let isFirst = true;
  const parts = opcodesOf(name, cursor.line).map((op) => {
    const fields: Record<string, unknown> = {};
    for (const [kind, field] of OPERANDS.get(op)!) {
      // Caches and a missing block need not be written.
      const isOptional = kind.endsWith("Cache") || kind === "block";
      if (kind === "block") fields[field!] = "nil";
      if (isOptional && (cursor.isAtEnd || (kind !== "block" && cursor.accept(/(?!,\s*<is:)/y)))) continue;
      if (!isFirst) cursor.take(/,\s*/y, `another operand of ${op}`);
      isFirst = false;
      const value = readOperand(cursor, kind);
      if (field !== undefined) fields[field] = value;
    }
    return { op, fields };
  });
  if (!cursor.isAtEnd) cursor.fail(`no more operands of ${name}`);
  return parts;
}

export function readInstruction({ number, text }: Line, runtime: Runtime): WrittenLine {
  const [start, offset, label, name] = START.exec(text)!;
  let operands = text.slice(start.length).trimEnd();
  const cutOff = (pattern: RegExp): string | undefined => {
    const match = pattern.exec(operands);
    if (match !== null) operands = operands.slice(0, match.index).trimEnd();
    return match?.[1];
  };
  const marks = cutOff(MARKS) ?? "";
  const sourceLine = cutOff(SOURCE_LINE);
  const standsAlone = label !== undefined && name + operands === "";
  return {
    names: [offset?.replace(/^0+(?=\d)/, ""), label].filter((each) => each !== undefined),
    parts: standsAlone ? [] : readParts(name || text.slice(0, 30), new Cursor(operands, number, runtime)),
    sourceLine: sourceLine === undefined ? null : Number(sourceLine),
    events: EVENTS.reduce((all, [mark, , bit]) => (marks.includes(mark) ? all | bit : all), 0),
  };
}

export function endsInRegexp(line: Line, runtime: Runtime): boolean {
  try {
    readInstruction(line, runtime);
    return false;
  } catch (thrown) {
    return thrown instanceof UnfinishedRegexp;
  }
}
