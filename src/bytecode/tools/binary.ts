import {
  type Bytecode,
  type CatchRow,
  type Constant,
  type Span,
  type YarvInstruction,
  withBlockUse,
} from "../bytecode.ts";
import type { CallData } from "../instruction.ts";
import type { Literal } from "../literal.ts";
import type { Parameters } from "../sequence.ts";
import {
  DEFINED_KINDS,
  MAX_COUNT,
  OPERANDS,
  type OperandKind,
  TYPE_CODES,
  callFlagNamed,
  callFlagsOf,
  fieldOf,
} from "./operands.ts";
import type { Runtime } from "./runtime.ts";
import { verify } from "./verifier.ts";

// The stored form: "RUTILEBC", then the format's version, the payload's length and its CRC-32 as little-endian 32-bit
// numbers, then the payload, then any extra data. The payload is JSON. It has instructions and flags by name and
// operands in CRuby's order, so it does not depend on how this VM numbers or runs them.

const MAGIC = "RUTILEBC";
const VERSION = 1;
const HEADER_BYTES = MAGIC.length + 12;
const KINDS = ["main", "top", "class", "method", "block", "plain", "rescue", "ensure", "guard"] as const;
const ROW_KINDS = ["rescue", "ensure", "retry", "break", "next", "redo", "block"] as const;

export class DamagedBinary extends Error {}

function storeOperand(kind: OperandKind, value: unknown, instruction: YarvInstruction): unknown {
  if (kind === "body" || kind === "block") return value && storeBody(value as Bytecode);
  if (kind !== "call") return value;
  const call = value as CallData;
  const flags = callFlagsOf(instruction.op, call, false).map(([name]) => name);
  return [call.name, call.argc, flags.filter((name) => callFlagNamed(name) !== 0), call.keywords];
}

function storeInstruction(instruction: YarvInstruction): unknown[] {
  const head = [instruction.op, instruction.line, instruction.events ?? 0];
  if (instruction.op === "fused")
    return [...head, storeInstruction(instruction.first), storeInstruction(instruction.second)];
  const stored = OPERANDS.get(instruction.op)!.filter(([, field]) => field !== undefined);
  return [...head, ...stored.map(([kind, field]) => storeOperand(kind, fieldOf(instruction, field), instruction))];
}

function storeBody(bytecode: Bytecode): unknown {
  const { lead, optional, rest, post, keywords, requiredKeywords, keywordRest, block, trailingComma } =
    bytecode.parameters;
  return [
    bytecode.kind,
    bytecode.name,
    bytecode.line,
    bytecode.span,
    bytecode.locals,
    [lead, optional, rest, post, keywords, requiredKeywords, keywordRest, block, trailingComma],
    bytecode.optionalEntries,
    bytecode.keywordDefaults,
    bytecode.instructions.map(storeInstruction),
    bytecode.catchTable.map(({ kind, start, end, target, depth, handler }) => [
      kind,
      start,
      end,
      target,
      depth,
      handler,
    ]),
    bytecode.handlers.map(storeBody),
  ];
}

export function toBinary(bytecode: Bytecode, extra: Buffer, { checksum }: Runtime): Buffer {
  const payload = Buffer.from(JSON.stringify([bytecode.path, bytecode.realPath, storeBody(bytecode)]));
  const header = Buffer.alloc(HEADER_BYTES, MAGIC);
  [VERSION, payload.length, checksum(payload)].forEach((word, index) =>
    header.writeUInt32LE(word, MAGIC.length + 4 * index),
  );
  return Buffer.concat([header, payload, extra]);
}

function expect<Value>(isValid: boolean, value: unknown, wanted: string): Value {
  if (!isValid) throw new DamagedBinary(`expected ${wanted}`);
  return value as Value;
}

const list = (value: unknown): unknown[] => expect(Array.isArray(value), value, "a list");
const text = (value: unknown): string => expect(typeof value === "string", value, "text");
const flag = (value: unknown): boolean => expect(typeof value === "boolean", value, "true or false");
const integer = (value: unknown): number => expect(Number.isSafeInteger(value), value, "an integer");
const count = (value: unknown): number => expect(integer(value) >= 0 && integer(value) <= MAX_COUNT, value, "a count");
const digits = (value: unknown): string => expect(/^-?\d+$/.test(text(value)), value, "digits");

function oneOf<Name extends string>(names: readonly Name[], value: unknown): Name {
  return expect(names.includes(value as Name), value, `one of ${names.join(", ")}`);
}

/** Rebuilds bytecode from a payload, trusting none of it. */
class Loader {
  private readonly path: string;
  private readonly realPath: string | null;
  private readonly runtime: Runtime;

  constructor(path: unknown, realPath: unknown, runtime: Runtime) {
    this.path = text(path);
    this.realPath = realPath === null ? null : text(realPath);
    this.runtime = runtime;
  }

  body(stored: unknown): Bytecode {
    const [kind, name, line, span, locals, parameters, entries, defaults, instructions, rows, handlers] = list(stored);
    return withBlockUse({
      kind: oneOf(KINDS, kind),
      name: text(name),
      path: this.path,
      realPath: this.realPath,
      line: integer(line),
      span: expect<Span>(list(span).map(integer).length === 4, span, "four positions"),
      builtin: false,
      passesBlockOn: false,
      locals: list(locals).map(text),
      parameters: this.parameters(list(parameters)),
      optionalEntries: list(entries).map(count),
      keywordDefaults: list(defaults).map((pair) => [count(list(pair)[0]), this.literal(list(pair)[1])]),
      instructions: list(instructions).map((instruction) => this.instruction(list(instruction))),
      catchTable: list(rows).map((row) => this.row(list(row))),
      handlers: list(handlers).map((handler) => this.body(handler)),
    });
  }

  private parameters([
    lead,
    optional,
    rest,
    post,
    keywords,
    required,
    keywordRest,
    block,
    comma,
  ]: unknown[]): Parameters {
    return {
      lead: count(lead),
      optional: count(optional),
      rest: flag(rest),
      post: count(post),
      keywords: list(keywords).map(text),
      requiredKeywords: count(required),
      keywordRest: oneOf(["none", "collected", "forbidden"], keywordRest),
      block: flag(block),
      trailingComma: flag(comma),
    };
  }

  private row([kind, start, end, target, depth, handler]: unknown[]): CatchRow {
    const places = { start: count(start), end: count(end), target: count(target), depth: count(depth) };
    return { kind: oneOf(ROW_KINDS, kind), ...places, handler: handler === -1 ? -1 : count(handler) };
  }

  private instruction([op, line, events, ...values]: unknown[]): YarvInstruction {
    const instruction: Record<string, unknown> = { op, line: integer(line) };
    if (count(events) !== 0) instruction.events = events;
    if (op === "fused") {
      [instruction.first, instruction.second] = [0, 1].map((part) => this.instruction(list(values[part])));
    } else {
      const operands = OPERANDS.get(text(op));
      if (operands === undefined) throw new DamagedBinary(`unknown instruction ${text(op)}`);
      for (const [kind, field] of operands)
        if (field !== undefined) instruction[field] = this.operand(kind, values.shift());
    }
    return instruction as unknown as YarvInstruction;
  }

  private operand(kind: OperandKind, value: unknown): unknown {
    switch (kind) {
      case "boolean":
        return flag(value);
      case "name":
      case "definedName":
        return text(value);
      case "call": {
        const [name, argc, flags, keywords] = list(value);
        const bits = list(flags).map((each) =>
          expect<number>(callFlagNamed(text(each)) !== undefined, callFlagNamed(text(each)), "a flag"),
        );
        return {
          name: text(name),
          argc: count(argc),
          flags: bits.reduce((all, bit) => all | bit, 0),
          keywords: list(keywords).map(text),
        };
      }
      case "block":
      case "body":
        return value === null && kind === "block" ? null : this.body(value);
      case "constant":
        return this.constant(value);
      case "literal":
        return this.literal(value);
      case "string":
        return this.string(value);
      case "values":
      case "pairs":
        return list(value).map((each) => this.literal(each));
      case "path":
        return list(value).map(text);
      case "cases":
        return list(value).map((pair) => [this.literal(list(pair)[0]), count(list(pair)[1])]);
      case "type":
        return oneOf(Object.keys(TYPE_CODES), value);
      case "definedKind":
        return oneOf(Object.keys(DEFINED_KINDS), value);
      default:
        return count(value);
    }
  }

  private constant(value: unknown): Constant {
    const { kind, values, pairs } = Object(value) as Record<string, unknown>;
    if (kind === "array") return { kind, values: this.operand("values", values) as Literal[] };
    return kind === "hash" ? { kind, pairs: this.operand("pairs", pairs) as Literal[] } : this.literal(value);
  }

  private encoding(name: unknown): string {
    return expect(this.runtime.hasEncoding(text(name)), name, "an encoding");
  }

  private string(value: unknown): Extract<Literal, { kind: "string" }> {
    const { kind, bytes, encoding } = Object(value) as Record<string, unknown>;
    const checked = expect<string>(!/[\u0100-\uffff]/.test(text(bytes)), bytes, "bytes");
    return { kind: oneOf(["string"], kind), bytes: checked, encoding: this.encoding(encoding) };
  }

  private literal(value: unknown): Literal {
    if (value === null || typeof value === "boolean") return value;
    if (typeof value !== "object") return integer(value) + 0;
    const fields = value as Record<string, unknown>;
    const { kind, name } = fields;
    switch (kind) {
      case "bignum":
        return { kind, digits: digits(fields.digits) };
      case "float":
        return { kind, text: text(fields.text) };
      case "symbol":
        return { kind, name: text(name) };
      case "regexp":
        return { kind, source: this.string(fields.source), options: count(fields.options) };
      case "range":
        return {
          kind,
          begin: this.literal(fields.begin),
          end: this.literal(fields.end),
          exclusive: flag(fields.exclusive),
        };
      case "rational":
        return { kind, numerator: digits(fields.numerator), denominator: digits(fields.denominator) };
      case "imaginary":
        return { kind, value: this.literal(fields.value) };
      case "encoding":
        return { kind, name: this.encoding(name) };
      case "class":
        return { kind, name: expect(this.runtime.hasClass(text(name)), name, "a builtin class") };
      default:
        return this.string(value);
    }
  }
}

/** The payload and the extra data. */
export function splitBinary(binary: Buffer, { checksum }: Runtime): [payload: Buffer, extra: Buffer] {
  if (binary.toString("latin1", 0, MAGIC.length) !== MAGIC)
    throw new DamagedBinary("it was not made by rutile's to_binary");
  if (binary.length < HEADER_BYTES) throw new DamagedBinary("it is cut short");
  const [version, length, sum] = [0, 4, 8].map((offset) => binary.readUInt32LE(MAGIC.length + offset));
  if (version !== VERSION)
    throw new DamagedBinary(`it has format version ${version}, and this rutile reads ${VERSION}`);
  const payload = binary.subarray(HEADER_BYTES, HEADER_BYTES + length);
  if (payload.length < length) throw new DamagedBinary("it is cut short");
  if (checksum(payload) !== sum) throw new DamagedBinary("its checksum is wrong");
  return [payload, binary.subarray(HEADER_BYTES + length)];
}

/** Throws DamagedBinary or InvalidBytecode. */
export function fromBinary(binary: Buffer, runtime: Runtime): Bytecode {
  const [payload] = splitBinary(binary, runtime);
  try {
    const [path, realPath, body] = list(JSON.parse(payload.toString()));
    const bytecode = new Loader(path, realPath, runtime).body(body);
    verify(bytecode);
    return bytecode;
  } catch (thrown) {
    throw thrown instanceof SyntaxError || thrown instanceof RangeError ? new DamagedBinary(thrown.message) : thrown;
  }
}
