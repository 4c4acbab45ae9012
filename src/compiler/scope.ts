import type { Literal } from "../bytecode/literal.ts";
import { NO_PARAMETERS, type Parameters, type Sequence, type SequenceKind } from "../bytecode/sequence.ts";
import type { Node } from "../syntax/generated/nodes.ts";
import type { Source } from "../syntax/source.ts";
import { Assembler, type Label, type Region } from "./assembler.ts";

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
  readonly warnings: CompileWarning[];
  /** How many copies of ensure clauses have been emitted. */
  ensureCopies: number;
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

/** Where a `break`, `next`, `redo` or `retry` goes. */
export interface JumpTarget {
  readonly label: Label;
  readonly depth: number;
  readonly region: Region | null;
  readonly takesValue: boolean;
}

export type JumpTargets = Readonly<Partial<Record<"break" | "next" | "redo" | "retry", JumpTarget>>>;

const FIRST_FLIP_FLOP_KEY = 2;
/** Evals share their method's flip-flop states, so each takes keys that no other code has. */
let nextEvalFlipFlopKey = 1 << 20;

/** A sequence under construction, with its local variables. */
export class Scope extends Assembler {
  readonly file: FileContext;
  readonly kind: SequenceKind;
  /** The scope whose locals a block or an eval can see. */
  readonly parent: Scope | null;
  readonly locals: string[] = [];
  parameters: Parameters = NO_PARAMETERS;
  /** A block with no variables of its own in the source, such as the body of `for`. */
  transparent = false;
  jumps: JumpTargets = {};
  private readonly firstLine: number;
  private readonly indexes = new Map<string, number>();
  private readonly freeTemporaries: number[] = [];
  private readonly flipFlops: Map<Node, number> = new Map();

  constructor(file: FileContext, kind: SequenceKind, parent: Scope | null, line: number) {
    super();
    this.file = file;
    this.kind = kind;
    this.parent = parent;
    this.line = this.firstLine = line;
  }

  /** The method, class body or file that this scope is part of. */
  get home(): Scope {
    return this.parent ? this.parent.home : this;
  }

  /** How many scopes lie between this one and its home. */
  get homeLevel(): number {
    return this.parent ? this.parent.homeLevel + 1 : 0;
  }

  child(kind: SequenceKind): Scope {
    return new Scope(this.file, kind, kind === "block" ? this : null, this.line);
  }

  /** Gives the following instructions the line of a source offset. */
  locate(offset: number): void {
    this.line = this.file.source.lineAt(offset);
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

  /** Lends a hidden local to `body`. It may hold anything at first. */
  withTemporary(body: (temporary: Local) => void): void {
    const index = this.freeTemporaries.pop() ?? this.addLocal(`%${this.locals.length}`);
    body({ index, level: 0 });
    this.freeTemporaries.push(index);
  }

  jumpTarget(label: Label, takesValue = false): JumpTarget {
    return { label, depth: this.depth, region: this.region, takesValue };
  }

  withJumps(jumps: JumpTargets, body: () => void): void {
    const outer = this.jumps;
    this.jumps = jumps;
    body();
    this.jumps = outer;
  }

  flipFlopKey(node: Node): number {
    if (this.kind === "block") return this.parent!.flipFlopKey(node);
    if (!this.flipFlops.has(node)) {
      this.flipFlops.set(
        node,
        this.kind === "eval" ? nextEvalFlipFlopKey++ : FIRST_FLIP_FLOP_KEY + this.flipFlops.size,
      );
    }
    return this.flipFlops.get(node)!;
  }

  finish(name: string): Sequence {
    const { path, realPath, builtin } = this.file;
    const { kind, locals, parameters } = this;
    return { kind, name, path, realPath, line: this.firstLine, builtin, locals, parameters, ...this.assemble() };
  }
}
