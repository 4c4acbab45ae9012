import { type Bytecode, type YarvInstruction, forEachInstruction } from "./bytecode.ts";
import { relocate } from "./relocation.ts";
import type { Parameters } from "./sequence.ts";

// A compiled file as one build keeps it for itself, in `dist` and in the cache. Most methods are never called, so each
// is a piece of JSON that is parsed only if it is:
//
//   method, method, ..., outline, the outline's length in 4 bytes
//
// A body's paths are left out. Where it defines a method it has a `Header`.

type Header = [
  name: string,
  line: number,
  locals: readonly string[],
  parameters: number,
  passesBlockOn: boolean,
  assignedVariables: string[],
  start: number,
  end: number,
];

type Place = Pick<Bytecode, "path" | "realPath">;

interface Outline<Program> {
  readonly program: Program;
  /** Few are different. */
  readonly parameters: readonly Parameters[];
}

const LENGTH_BYTES = 4;

/** The instance variables that a method sets. */
export function assignedVariables(method: Bytecode): string[] {
  if (method instanceof StoredMethod) return method.header[5];
  const names = new Set<string>();
  forEachInstruction(method, (instruction) => {
    if (instruction.op === "setinstancevariable") names.add(instruction.name);
  });
  return [...names];
}

class Writer {
  readonly pieces: string[] = [];
  readonly parameters: Map<string, number> = new Map();
  private length: number = 0;

  body(bytecode: Bytecode): object {
    const instructions = bytecode.instructions.map((instruction) => this.instruction(instruction));
    const handlers = bytecode.handlers.map((handler) => this.body(handler));
    return { ...bytecode, path: "", realPath: null, instructions, handlers };
  }

  private instruction(instruction: YarvInstruction): object {
    if ("body" in instruction) {
      const { body } = instruction;
      return { ...instruction, body: body.kind === "method" ? this.method(body) : this.body(body) };
    }
    return "block" in instruction && instruction.block
      ? { ...instruction, block: this.body(instruction.block) }
      : instruction;
  }

  private method(bytecode: Bytecode): Header {
    const piece = JSON.stringify(this.body(bytecode));
    const start = this.length;
    this.pieces.push(piece);
    this.length += Buffer.byteLength(piece);
    const parameters = JSON.stringify(bytecode.parameters);
    if (!this.parameters.has(parameters)) this.parameters.set(parameters, this.parameters.size);
    const { name, line, locals, passesBlockOn } = bytecode;
    const index = this.parameters.get(parameters)!;
    return [name, line, locals, index, passesBlockOn, assignedVariables(bytecode), start, this.length];
  }
}

export function storeProgram(program: { readonly bytecode: Bytecode }): Buffer {
  const writer = new Writer();
  const stored = JSON.stringify({ ...program, bytecode: writer.body(program.bytecode) });
  const outline = `{"program":${stored},"parameters":[${[...writer.parameters.keys()].join()}]}`;
  const bytes = Buffer.from(writer.pieces.join("") + outline + " ".repeat(LENGTH_BYTES));
  bytes.writeUInt32LE(Buffer.byteLength(outline), bytes.length - LENGTH_BYTES);
  return bytes;
}

class Reader {
  readonly place: Place;
  parameters: readonly Parameters[] = [];
  private readonly bytes: Buffer;
  private readonly isUnplaced: boolean;

  constructor(bytes: Buffer, place: Place, isUnplaced: boolean) {
    this.bytes = bytes;
    this.place = place;
    this.isUnplaced = isUnplaced;
  }

  parse<T>(start: number, end: number): T {
    const json = this.bytes.toString("utf8", start, end);
    return JSON.parse(this.isUnplaced ? relocate(json, this.place.path) : json) as T;
  }

  /** Turns a body that was just parsed into what it stands for. */
  complete(body: { -readonly [Field in keyof Bytecode]: Bytecode[Field] }): Bytecode {
    body.path = this.place.path;
    body.realPath = this.place.realPath;
    const instructions = body.instructions as readonly { body?: Bytecode | Header; block?: Bytecode | null }[];
    for (let index = 0; index < instructions.length; index++) {
      const child = instructions[index].body ?? instructions[index].block;
      if (Array.isArray(child)) instructions[index].body = new StoredMethod(this, child);
      else if (child) this.complete(child);
    }
    for (let index = 0; index < body.handlers.length; index++) this.complete(body.handlers[index]);
    return body;
  }
}

/** Has what `def` needs at hand. */
class StoredMethod implements Bytecode {
  readonly kind = "method";
  readonly builtin: boolean = false;
  readonly header: Header;
  readonly name: string;
  readonly path: string;
  readonly realPath: string | null;
  readonly line: number;
  readonly locals: readonly string[];
  readonly parameters: Parameters;
  readonly passesBlockOn: boolean;
  private readonly reader: Reader;
  private whole: Bytecode | null = null;

  constructor(reader: Reader, header: Header) {
    this.reader = reader;
    this.header = header;
    this.name = header[0];
    this.path = reader.place.path;
    this.realPath = reader.place.realPath;
    this.line = header[1];
    this.locals = header[2];
    this.parameters = reader.parameters[header[3]];
    this.passesBlockOn = header[4];
  }

  get span(): Bytecode["span"] {
    return this.toJSON().span;
  }

  get optionalEntries(): Bytecode["optionalEntries"] {
    return this.toJSON().optionalEntries;
  }

  get keywordDefaults(): Bytecode["keywordDefaults"] {
    return this.toJSON().keywordDefaults;
  }

  get instructions(): Bytecode["instructions"] {
    return this.toJSON().instructions;
  }

  get catchTable(): Bytecode["catchTable"] {
    return this.toJSON().catchTable;
  }

  get handlers(): Bytecode["handlers"] {
    return this.toJSON().handlers;
  }

  /** The plain form, which is also what is sent to a worker. */
  toJSON(): Bytecode {
    return (this.whole ??= this.reader.complete(this.reader.parse(this.header[6], this.header[7])));
  }
}

/** `isUnplaced` says that it was compiled under the path `UNPLACED`. */
export function loadProgram<Program extends { readonly bytecode: Bytecode }>(
  bytes: Buffer,
  place: Place,
  isUnplaced: boolean = false,
): Program {
  const reader = new Reader(bytes, place, isUnplaced);
  const end = bytes.length - LENGTH_BYTES;
  const { program, parameters } = reader.parse<Outline<Program>>(end - bytes.readUInt32LE(end), end);
  reader.parameters = parameters;
  reader.complete(program.bytecode);
  return program;
}
