import { type Bytecode, type BytecodeKind, SpecialKey, isHandler } from "../bytecode/bytecode.ts";
import { Event } from "../bytecode/instruction.ts";
import type { Literal } from "../bytecode/literal.ts";
import { NO_PARAMETERS, type Parameters } from "../bytecode/sequence.ts";
import type { Node } from "../syntax/generated/nodes.ts";
import type { Source } from "../syntax/source.ts";
import { Assembler } from "./assembler.ts";
import type { Label } from "./list.ts";
import { type Passes, runPasses } from "./passes/index.ts";
import { type Role, spotOf } from "./spot.ts";

export interface CompileWarning {
  readonly line: number;
  readonly message: string;
  /** Shown only when `$VERBOSE` is true. */
  readonly verbose: boolean;
}

/** What all the scopes of one compilation share. */
export interface FileContext {
  readonly source: Source;
  readonly path: string;
  readonly realPath: string | null;
  readonly builtin: boolean;
  readonly checkRegexp: ((regexp: Extract<Literal, { kind: "regexp" }>) => string | null) | undefined;
  readonly passes: Passes;
  /** Whether instructions get a `spot`. */
  readonly spots: boolean;
  readonly warnings: CompileWarning[];
  /** How many copies of ensure clauses have been emitted. */
  ensureCopies: number;
  /** How many `break`, `next` and `redo` have become a `throw` that a catch table resolves. */
  thrownJumps: number;
}

/** A syntax error that only the compiler can see. */
export class CompileError extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

export interface Local {
  readonly index: number;
  readonly level: number;
}

/** An `ensure` clause around the code being compiled. */
export interface Ensure {
  readonly outer: Ensure | null;
  readonly loop: Loop | null;
  /** Emits a copy of the clause, for a jump that leaves it. */
  readonly emitCopy: () => void;
  /** The starts and ends of what it protects, which those copies interrupt. */
  readonly bounds: Label[];
}

/** The innermost `while` or `until`. */
export interface Loop {
  readonly outer: Loop | null;
  /** The ends and starts of its catch table entries around copies of ensure clauses from outside it. */
  readonly holes: Label[];
  readonly next: Label;
  readonly redo: Label;
  readonly break: Label;
  readonly depth: number;
  readonly ensure: Ensure | null;
}

/** What encloses the code being compiled, within its own body. */
export interface Surroundings {
  readonly loop: Loop | null;
  readonly ensure: Ensure | null;
  /** Whether a `rescue` protects it. */
  readonly rescued: boolean;
  /** The stack's depth where the innermost `rescue` or `ensure` began. */
  readonly floor: number;
}

export interface Extent {
  readonly start: number;
  readonly end: number;
}

const NOTHING_AROUND: Surroundings = { loop: null, ensure: null, rescued: false, floor: 0 };
const NONE: readonly never[] = [];
/** Evals share their method's flip-flop states, so each takes keys that no other code has. */
let nextEvalFlipFlopKey = 1 << 20;

/** A body under construction, with its local variables. */
export class Scope extends Assembler {
  readonly file: FileContext;
  readonly kind: BytecodeKind;
  /** The scope whose locals a block, a handler or an eval can see. */
  readonly parent: Scope | null;
  readonly locals: string[] = [];
  parameters: Parameters = NO_PARAMETERS;
  /** The index of the `&block` parameter, or -1. */
  blockIndex = -1;
  optionalEntries: readonly Label[] = NONE;
  keywordDefaults: Bytecode["keywordDefaults"] = NONE;
  /** A scope with no variables of its own in the source, such as the body of `for`. */
  transparent = false;
  passesBlockOn = false;
  around: Surroundings = NOTHING_AROUND;
  /** Where a block's body starts and ends, for `redo` and `next`. */
  body: { readonly start: Label; readonly end: Label } | null = null;
  /** The line of the latest line event. */
  lastLine = 0;
  /** Whether it or a body inside it has a `throw`, without which CRuby keeps no catch table. */
  private catches = false;
  private readonly outer: Scope | null;
  private readonly firstLine: number;
  private readonly indexes = new Map<string, number>();
  private flipFlops: Map<Node, number> | undefined;

  constructor(file: FileContext, kind: BytecodeKind, outer: Scope | null, line: number) {
    super();
    this.file = file;
    this.kind = kind;
    this.outer = kind === "method" ? null : outer;
    this.parent = kind === "class" ? null : this.outer;
    this.line = this.firstLine = line;
    this.transparent = kind === "plain" || isHandler(kind);
    if (isHandler(kind)) this.addLocal("$!");
  }

  /** The method, class body or file that this scope is part of. */
  get home(): Scope {
    return this.parent ? this.parent.home : this;
  }

  /** How many scopes lie between this one and its home. */
  get homeLevel(): number {
    return this.parent ? this.parent.homeLevel + 1 : 0;
  }

  /** `start` is the offset where its source begins. */
  child(kind: BytecodeKind, start: number): Scope {
    return new Scope(this.file, kind, this, this.file.source.lineAt(start));
  }

  /** Gives the following instructions the line of a source offset. */
  locate(offset: number): void {
    this.line = this.file.source.lineAt(offset);
  }

  /** Marks the start of a statement, unless its line has had one. */
  startLine(): void {
    if (this.line === this.lastLine) return;
    this.lastLine = this.line;
    if (!this.file.builtin) this.trace(Event.LINE);
  }

  /** Makes the next instruction point at `node` in an error's message. */
  blame(node: Node, role: Role = "read"): void {
    if (this.file.spots) this.spot = spotOf(this.file.source, node, role);
  }

  /** Adds a local even if the name is taken, as a repeated `_` parameter needs. The name keeps meaning the first. */
  addLocal(name: string): number {
    if (!this.indexes.has(name)) this.indexes.set(name, this.locals.length);
    return this.locals.push(name) - 1;
  }

  declare(names: readonly string[]): void {
    for (const name of names) if (!this.indexes.has(name)) this.addLocal(name);
  }

  /** Finds a variable that the parser saw at least `depth` scopes out. */
  resolve(name: string, depth = 0): Local {
    const index = depth > 0 ? undefined : this.indexes.get(name);
    if (index !== undefined) return { index, level: 0 };
    if (!this.parent) throw new CompileError(this.line, `no local variable ${name}`);
    const outer = this.parent.resolve(name, this.transparent ? depth : depth - 1);
    return { index: outer.index, level: outer.level + 1 };
  }

  /** Whether a local is the `&block` of the method. */
  isBlockParameter({ index, level }: Local): boolean {
    if (level > 0) return this.parent!.isBlockParameter({ index, level: level - 1 });
    return index === this.blockIndex && this.kind === "method";
  }

  within(changes: Partial<Surroundings>, body: () => void): void {
    const outer = this.around;
    this.around = { ...outer, ...changes };
    body();
    this.around = outer;
  }

  throw(state: number): void {
    this.emit("throw", { state });
    this.noteThrow();
  }

  noteThrow(): void {
    if (this.catches) return;
    this.catches = true;
    this.outer?.noteThrow();
  }

  flipFlopKey(node: Node): number {
    if (this.parent && this.kind !== "eval") return this.parent.flipFlopKey(node);
    const keys = (this.flipFlops ??= new Map<Node, number>());
    if (!keys.has(node))
      keys.set(node, this.kind === "eval" ? nextEvalFlipFlopKey++ : SpecialKey.FIRST_FLIP_FLOP + keys.size);
    return keys.get(node)!;
  }

  /** `extent` is its source, which a handler that the compiler makes up does not have. `node` is what defines it. */
  finish(name: string, extent: Extent | null, node?: Node): Bytecode {
    const { path, realPath, builtin, source, passes } = this.file;
    const { kind, locals, parameters, keywordDefaults } = this;
    runPasses(this.head, passes);
    this.dropLeadingNop();
    const { instructions, catchTable, handlers } = this.assemble(this.catches || this.handlers.length > 0);
    return {
      kind,
      name,
      path,
      realPath,
      line: extent ? this.firstLine : 0,
      span: extent ? source.span(extent.start, extent.end) : [0, 0, -1, -1],
      spot: (this.file.spots && node && spotOf(source, node, "read")) || undefined,
      builtin,
      passesBlockOn: this.passesBlockOn,
      locals,
      parameters,
      optionalEntries: this.optionalEntries.map(({ position }) => position),
      keywordDefaults,
      instructions,
      catchTable,
      handlers,
    };
  }

  /** A block starts with a `nop` so that `redo` does not repeat its `b_call` event. */
  private dropLeadingNop(): void {
    const nop = this.head.next?.next;
    if (this.body === null || nop?.kind !== "nop") return;
    for (let element = nop.next; element !== null; element = element.next) {
      if (element.kind === "throw" || element.target === this.body.start) return;
    }
    nop.remove();
  }
}
