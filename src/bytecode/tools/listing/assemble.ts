import { type Bytecode, type BytecodeKind, type CatchRow, type YarvInstruction, withBlockUse } from "../../bytecode.ts";
import { Event } from "../../instruction.ts";
import { InvalidBytecode } from "../../link/error.ts";
import { OPERANDS, levelOf, offsetsOf, partsOf } from "../operands.ts";
import { type Place, outerPlace, placeOf } from "../place.ts";
import type { Runtime } from "../runtime.ts";
import { verify } from "../verifier.ts";
import { ListingError } from "./cursor.ts";
import { type Written, type WrittenLine, endsInRegexp, readInstruction } from "./instruction.ts";
import { type LocalTable, localNamed, readLocalTable } from "./local-table.ts";
import { Omissions, type SourceCompiler } from "./omissions.ts";
import { type CatchLine, type Section, readSections } from "./sections.ts";

const MAX_NESTING = 500;
const CATCH_LINE =
  /^catch type: (rescue|ensure|retry|break|next|redo)\s+st: (\w+)\s+ed: (\w+)\s+sp: (\d{1,7})\s+cont: (\w+)\s*$/;
const CHILD_KINDS: Readonly<Record<string, BytecodeKind | undefined>> = {
  definemethod: "method",
  definesmethod: "method",
  defineclass: "class",
  once: "plain",
};

/** The bodies of one level of indentation. Of those with one name, each use takes the next. */
class Group {
  private readonly unused: Map<string, Section[]> = new Map();

  constructor(sections: readonly Section[]) {
    for (const section of sections.slice(1).reverse()) {
      if (!this.unused.has(section.label)) this.unused.set(section.label, []);
      this.unused.get(section.label)!.push(section);
    }
  }

  take(label: string): Section | undefined {
    return this.unused.get(label)?.pop();
  }

  checkAllUsed(): void {
    const left = [...this.unused.values()].flat().sort((one, other) => one.line - other.line);
    if (left.length > 0) throw new ListingError(left[0].line, `no instruction uses the body ${left[0].label}`);
  }
}

/** What the bodies of one listing share. */
interface Assembly {
  readonly runtime: Runtime;
  readonly omissions: Omissions;
  readonly path: string;
  readonly realPath: string | null;
  /** For each body, the line of its heading and those of its instructions. */
  readonly lines: Map<Bytecode, readonly [heading: number, instructions: readonly number[]]>;
  nesting: number;
}

function assembleGroup(
  assembly: Assembly,
  sections: readonly Section[],
  kind: BytecodeKind,
  outer: Place | null,
): Bytecode {
  const group = new Group(sections);
  const bytecode = new BodyAssembler(assembly, sections[0], group, kind, outer).assemble();
  group.checkAllUsed();
  return bytecode;
}

class BodyAssembler {
  private readonly assembly: Assembly;
  private readonly section: Section;
  private readonly group: Group;
  private readonly table: LocalTable;
  private readonly place: Place;
  private readonly written: WrittenLine[] = [];
  private readonly lines: number[] = [];
  /** The index of the instruction at each offset or label. */
  private readonly indexes: Map<string, number> = new Map();
  private readonly handlers: Bytecode[] = [];
  /** The blocks that the catch table shows, by the index of the instruction that passes each. */
  private readonly blocks: Map<number, Bytecode> = new Map();

  constructor(assembly: Assembly, section: Section, group: Group, kind: BytecodeKind, outer: Place | null) {
    this.assembly = assembly;
    this.section = section;
    this.group = group;
    this.table = readLocalTable(section.table, kind, assembly.runtime);
    for (const line of section.code) {
      const written = readInstruction(line, assembly.runtime);
      for (const name of written.names) {
        if (this.indexes.has(name)) throw new ListingError(line.number, `two instructions are called ${name}`);
        this.indexes.set(name, this.written.length);
      }
      if (written.parts.length > 0) this.lines[this.written.push(written) - 1] = line.number;
    }
    const name = ["main", "method", "class"].includes(kind) ? section.label : "";
    this.place = placeOf({ kind, name, locals: this.table.locals }, outer);
  }

  assemble(): Bytecode {
    const { assembly, section, table } = this;
    const { kind, name } = this.place;
    if (++assembly.nesting > MAX_NESTING)
      throw new ListingError(section.line, `bodies are nested more than ${MAX_NESTING} deep`);
    const heading = {
      kind,
      name,
      path: assembly.path,
      realPath: assembly.realPath,
      line: section.firstLine,
      span: section.span,
    };
    const catchTable: CatchRow[] = [];
    for (const line of section.catchLines) catchTable.push(this.catchRow(line, catchTable));
    const instructions = this.instructions();
    assembly.omissions.nameKeywords(heading, instructions, this.lines);
    const bytecode = withBlockUse({
      ...heading,
      builtin: false,
      passesBlockOn: false,
      locals: table.locals,
      parameters: assembly.omissions.completeParameters(heading, table.parameters),
      optionalEntries: this.optionalEntries(instructions),
      keywordDefaults: table.keywordDefaults,
      instructions,
      catchTable,
      handlers: this.handlers,
    });
    table.keywordDefaults.push(
      ...assembly.omissions.missingDefaults(bytecode, section.table[0]?.number ?? section.line),
    );
    assembly.lines.set(bytecode, [section.line, this.lines]);
    assembly.nesting--;
    return bytecode;
  }

  private indexOf(name: string, line: number): number {
    const index = this.indexes.get(name.replace(/^0+(?=\d)/, "")) ?? this.computedOffsets().indexOf(Number(name));
    if (index < 0) throw new ListingError(line, `no instruction is at ${name}`);
    return index;
  }

  /** For instructions that have no offsets written, and for the end. */
  private computedOffsets(): number[] {
    const shapes = this.written.map(({ parts: [first, second] }) => (second ? { op: "fused", first, second } : first));
    const offsets = offsetsOf(shapes as unknown as YarvInstruction[]);
    return offsets.map((offset, index) => (this.written[index]?.names.some((name) => /^\d/.test(name)) ? -1 : offset));
  }

  private catchRow({ number, text, sections }: CatchLine, earlier: readonly CatchRow[]): CatchRow {
    const match = CATCH_LINE.exec(text);
    if (match === null)
      throw new ListingError(number, "expected catch type: KIND st: START ed: END sp: DEPTH cont: TARGET");
    const kind = match[1] as CatchRow["kind"];
    const [start, end, target] = [match[2], match[3], match[5]].map((name) => this.indexOf(name, number));
    const row = { kind, start, end, target, depth: Number(match[4]), handler: -1 };
    if (kind === "break" && sections.length > 0) {
      this.blocks.set(end - 1, assembleGroup(this.assembly, sections, "block", this.place));
      return { ...row, kind: "block" };
    }
    if (kind !== "rescue" && kind !== "ensure") {
      if (sections.length > 0) throw new ListingError(sections[0].line, `a ${kind} entry has no body`);
      return row;
    }
    if (sections.length > 0) {
      const handlerKind = sections[0].label.startsWith("defined guard") && kind === "rescue" ? "guard" : kind;
      return {
        ...row,
        handler: this.handlers.push(assembleGroup(this.assembly, sections, handlerKind, this.place)) - 1,
      };
    }
    // A handler that covers several ranges is shown under the first.
    const first = earlier.findLast((other) => other.kind === kind && other.target === target);
    if (first === undefined)
      throw new ListingError(number, `the body of this ${kind} must follow it, indented by "| "`);
    return { ...row, handler: first.handler };
  }

  private instructions(): YarvInstruction[] {
    let line = this.section.firstLine;
    return this.written.map(({ parts, sourceLine, events }, index) => {
      line = sourceLine ?? (this.section.path === null ? this.lines[index] : line);
      const [first, second] = parts.map((part) => ({ op: part.op, line, ...this.resolve(part, index) }));
      const instruction = second ? { op: "fused", line, first, second } : first;
      return (events === 0 ? instruction : { ...instruction, events }) as YarvInstruction;
    });
  }

  private resolve({ op, fields }: Written, index: number): Record<string, unknown> {
    const line = this.lines[index];
    const resolved = { ...fields };
    for (const [kind, field = ""] of OPERANDS.get(op)!) {
      const text = fields[field] as string;
      if (kind === "offset") resolved[field] = this.indexOf(text, line);
      else if (kind === "local") resolved[field] = this.local(text, levelOf({ op, ...fields }), line);
      else if (kind === "block")
        resolved[field] = text === "nil" ? null : (this.blocks.get(index) ?? this.child(op, text, line));
      else if (kind === "body") resolved[field] = this.child(op, text, line);
    }
    return resolved;
  }

  /** `name@0`, or by hand just the name. */
  private local(text: string, level: number, line: number): number {
    const [, name, written] = /^(.*?)(?:@(\d{1,7}))?$/.exec(text)!;
    const locals = outerPlace(this.place, level)?.locals ?? [];
    const index = written === undefined ? locals.indexOf(localNamed(name)) : Number(written);
    const fits = locals[index] === localNamed(name) || (name === "?" && index < locals.length);
    if (!fits) throw new ListingError(line, `the local table${level > 0 ? ` at level ${level}` : ""} has no ${text}`);
    return index;
  }

  private child(op: string, label: string, line: number): Bytecode {
    const section = this.group.take(label);
    if (section === undefined) throw new ListingError(line, `no body is called ${label}`);
    return new BodyAssembler(this.assembly, section, this.group, CHILD_KINDS[op] ?? "block", this.place).assemble();
  }

  /** The table does not show the last entry, which follows the assignment of the last default. */
  private optionalEntries(instructions: readonly YarvInstruction[]): number[] {
    const { optionalOffsets, parameters } = this.table;
    const entries = optionalOffsets.map((offset) => this.indexOf(offset, this.section.table.at(-1)!.number));
    if (entries.length === 0) return entries;
    const from = entries.at(-1)!;
    const assigns = (instruction: YarvInstruction, index: number): boolean => {
      const store = partsOf(instruction).at(-1)!;
      const isOwn = store.op.startsWith("setlocal") && "index" in store && levelOf(store) === 0;
      return index >= from && isOwn && store.index === parameters.lead + parameters.optional - 1;
    };
    const body = instructions.findIndex(({ events = 0 }) => events & (Event.CALL | Event.B_CALL));
    const last = body < 0 ? instructions.findIndex(assigns) : instructions.slice(0, body).findLastIndex(assigns);
    return [...entries, Math.max(last + 1, from)];
  }
}

export interface ListingSource {
  readonly text: string;
  /** The listing's own name, which serves if its heading names no file. */
  readonly path: string;
  readonly realPathOf: (path: string) => string | null;
  readonly compile: SourceCompiler;
}

/** Turns a listing into verified bytecode. Throws a ListingError. */
export function assemble(source: ListingSource, runtime: Runtime): Bytecode {
  const sections = readSections(source.text, (line) => endsInRegexp(line, runtime));
  const path = sections[0].path ?? source.path;
  const omissions = new Omissions(source.compile);
  const assembly = { runtime, omissions, path, realPath: source.realPathOf(path), lines: new Map(), nesting: 0 };
  const bytecode = assembleGroup(assembly, sections, "main", null);
  try {
    verify(bytecode);
    return bytecode;
  } catch (thrown) {
    if (!(thrown instanceof InvalidBytecode)) throw thrown;
    const [heading, lines] = (assembly as Assembly).lines.get(thrown.bytecode)!;
    throw new ListingError(lines[thrown.index] ?? heading, thrown.message);
  }
}
