import {
  type Bytecode,
  type CatchRow,
  type Constant,
  type YarvInstruction,
  childOf,
  firstKeywordIndex,
  keywordBitsIndex,
  parameterSize,
} from "../../bytecode.ts";
import { type CallData, type DefinedKind, SPECIALIZED_SENDS } from "../../instruction.ts";
import type { Literal } from "../../literal.ts";
import { CacheNumbers } from "../caches.ts";
import {
  DEFINED_KINDS,
  EVENTS,
  OPERANDS,
  type Operand,
  callFlagsOf,
  fieldOf,
  levelOf,
  nameOf,
  offsetsOf,
  partsOf,
} from "../operands.ts";
import { type Place, labelOf, outerPlace, placeOf } from "../place.ts";
import type { Runtime } from "../runtime.ts";

type Inspect = Runtime["inspect"];

const NAME_WIDTH = 38;
const LINE_COLUMN = 70;
const LOCAL_WIDTH = 11;

function fourDigits(value: number): string {
  return String(value).padStart(4, "0");
}

function localName(name: string | undefined): string {
  if (name === "%it") return '"<it>"';
  if (name === undefined || name.startsWith("%")) return "?";
  return /^[$*&.]/.test(name) ? `"${name}"` : name;
}

/** Whether a block that is given an Array takes it whole. */
export function hasAmbiguousParameter({ kind, locals, parameters }: Bytecode): boolean {
  const isAlone = firstKeywordIndex(parameters) === 1 && parameters.keywords.length === 0;
  return kind === "block" && isAlone && parameters.lead === 1 && !parameters.trailingComma && locals[0] !== "%for";
}

/** The body that a catch table shows under a row. */
export function bodyOfRow({ handlers, instructions }: Bytecode, row: CatchRow): Bytecode | null {
  return row.kind === "block" ? childOf(instructions[row.end - 1]) : (handlers[row.handler] ?? null);
}

class Listing {
  private readonly bytecode: Bytecode;
  private readonly place: Place;
  private readonly inspect: Inspect;
  private readonly offsets: readonly number[];
  private readonly caches: CacheNumbers;

  constructor(bytecode: Bytecode, outer: Place | null, inspect: Inspect) {
    this.bytecode = bytecode;
    this.place = placeOf(bytecode, outer);
    this.inspect = inspect;
    this.offsets = offsetsOf(bytecode.instructions);
    this.caches = new CacheNumbers(bytecode.instructions);
  }

  write(lines: string[], indent: string): void {
    const { path, line, span, catchTable, instructions } = this.bytecode;
    const shown = new Set<Bytecode>();
    const writeChild = (child: Bytecode, childIndent: string): void => {
      shown.add(child);
      new Listing(child, this.place, this.inspect).write(lines, childIndent);
    };
    lines.push(
      `${indent}== disasm: #<ISeq:${labelOf(this.place)}@${path}:${line} (${span[0]},${span[1]})-(${span[2]},${span[3]})>`,
    );
    if (catchTable.length > 0) lines.push(`${indent}== catch table`);
    for (const row of catchTable) {
      lines.push(`${indent}| ${this.catchRow(row)}`);
      const body = bodyOfRow(this.bytecode, row);
      if (body !== null && !shown.has(body)) writeChild(body, `${indent}| `);
    }
    if (catchTable.length > 0) lines.push(`${indent}|${"-".repeat(72)}`);
    for (const text of this.localTable(indent)) lines.push(indent + text);
    instructions.forEach((_, index) => lines.push(indent + this.instruction(index)));
    for (const child of instructions.map(childOf)) {
      if (child === null || shown.has(child)) continue;
      lines.push("");
      writeChild(child, indent);
    }
  }

  private catchRow({ kind, start, end, depth, target }: CatchRow): string {
    const at = (index: number): string => fourDigits(this.offsets[index]);
    const type = (kind === "block" ? "break" : kind).padEnd(6);
    return `catch type: ${type} st: ${at(start)} ed: ${at(end)} sp: ${fourDigits(depth)} cont: ${at(target)}`;
  }

  private localTable(indent: string): string[] {
    const { locals, parameters, optionalEntries, keywordDefaults } = this.bytecode;
    const refusal = parameters.keywordRest === "forbidden" ? ["keywords forbidden"] : [];
    if (locals.length === 0) return refusal;
    const { lead, optional, rest, post, keywords, requiredKeywords } = parameters;
    const restIndex = rest ? lead + optional : -1;
    const blockIndex = parameters.block ? parameterSize(parameters) - 1 : -1;
    const keywordRestIndex =
      parameters.keywordRest === "collected" ? parameterSize(parameters) - 1 - Number(parameters.block) : -1;
    const roleOf = (name: string, index: number): string => {
      if (index < lead) return hasAmbiguousParameter(this.bytecode) ? "<AmbiguousArg>" : "<Arg>";
      if (index < lead + optional) return `<Opt=${this.offsets[optionalEntries[index - lead]]}>`;
      if (index === restIndex) return name === "*" ? "<AnonRest>" : "<Rest>";
      if (index < firstKeywordIndex(parameters)) return "<Post>";
      if (index === keywordRestIndex) return name === "**" ? "<AnonKwrest>" : "<Kwrest>";
      return index === blockIndex ? "<Block>" : "";
    };
    const entries = locals.map((name, index) => {
      const entry = `${localName(name)}@${index}${roleOf(name, index)}`;
      return `[${String(locals.length - index).padStart(2)}] ${entry.padEnd(LOCAL_WIDTH)}`;
    });
    const counts = keywords.length > 0 ? `${keywords.length}@${requiredKeywords}` : "-1@-1";
    const pairs = keywordDefaults.flatMap(([keyword, value]): Literal[] => [
      { kind: "symbol", name: keywords[requiredKeywords + keyword] },
      value,
    ]);
    return [
      `local table (size: ${locals.length}, argc: ${lead} [opts: ${optional}, rest: ${restIndex}, post: ${post}, ` +
        `block: ${blockIndex}, kw: ${counts}, kwrest: ${keywordRestIndex}])`,
      // CRuby repeats the indentation before each entry.
      entries.join(indent).trimEnd(),
      // CRuby leaves these out, but a listing could not be run without them.
      ...(pairs.length > 0 ? [`keyword defaults ${this.inspect({ kind: "hash", pairs })}`] : []),
      ...refusal,
    ];
  }

  private instruction(index: number): string {
    const { instructions } = this.bytecode;
    const instruction = instructions[index];
    const { line, events = 0 } = instruction;
    const operands = partsOf(instruction).flatMap((part) =>
      OPERANDS.get(part.op)!.map((operand) => this.operand(part, operand)),
    );
    let text = `${fourDigits(this.offsets[index])} ${nameOf(instruction).padEnd(NAME_WIDTH)} ${operands.join(", ")}`;
    if (line !== 0 && line !== instructions[index - 1]?.line) {
      text += `${" ".repeat(Math.max(LINE_COLUMN - Buffer.byteLength(text), 0))}(${String(line).padStart(4)})`;
    }
    const marks = EVENTS.filter(([, , bit]) => events & bit).map(([mark]) => mark);
    // CRuby marks the instructions that would report a call to C when it is traced.
    if (instruction.op in SPECIALIZED_SENDS)
      marks.splice(marks.filter((mark) => !/^(B.|Rs)$/.test(mark)).length, 0, "CcCr");
    return marks.length > 0 ? `${text}[${marks.join("")}]` : text.trimEnd();
  }

  private call(instruction: YarvInstruction, call: CallData): string {
    const flags = callFlagsOf(instruction.op, call, childOf(instruction) !== null).map(([name]) => name);
    const parts = [
      call.name && `mid:${call.name}`,
      `argc:${call.argc}`,
      call.keywords.length > 0 && `kw:[${call.keywords.join(",")}]`,
      flags.join("|"),
    ];
    return `<calldata!${parts.filter(Boolean).join(", ")}>`;
  }

  private operand(instruction: YarvInstruction, [kind, field]: Operand): string {
    const value = fieldOf(instruction, field);
    switch (kind) {
      case "count":
      case "boolean":
        return String(value);
      case "name":
      case "definedName":
        return value === "" ? "false" : this.inspect({ kind: "symbol", name: value as string });
      case "local":
        return `${localName(outerPlace(this.place, levelOf(instruction))?.locals[value as number])}@${value as number}`;
      case "offset":
        return String(this.offsets[value as number]);
      case "call":
        return this.call(instruction, value as CallData);
      case "equalsCall":
        return "<calldata!mid:==, argc:1, ARGS_SIMPLE>";
      case "body":
      case "block":
        return value === null ? "nil" : labelOf(placeOf(value as Bytecode, this.place));
      case "constant":
      case "literal":
      case "string":
        return this.inspect(value as Constant);
      case "values":
        return this.inspect({ kind: "array", values: value as Literal[] });
      case "pairs":
        return this.inspect({ kind: "hash", pairs: value as Literal[] });
      case "path":
        return `<ic:${this.caches.of(instruction)} ${(value as string[]).join("::")}>`;
      case "cases":
        return "<cdhash>";
      case "type":
        return `T_${(value as string).toUpperCase()}`;
      case "definedKind":
        return DEFINED_KINDS[value as DefinedKind][0];
      case "keywordBits":
        return String(slotNumber(this.bytecode, keywordBitsIndex(this.bytecode.parameters)));
      default:
        return `<is:${this.caches.of(instruction)}>`;
    }
  }
}

/** CRuby counts a local's place back from the three words at the end of its environment. */
export function slotNumber({ locals }: Pick<Bytecode, "locals">, index: number): number {
  return locals.length - index + 2;
}

/** The text of `--dump=insns`, for a body and all those in it. */
export function disassemble(bytecode: Bytecode, outer: Place | null, inspect: Inspect): string {
  const lines: string[] = [];
  new Listing(bytecode, outer, inspect).write(lines, "");
  return `${lines.join("\n")}\n`;
}
