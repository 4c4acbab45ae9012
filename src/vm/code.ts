import type { Sequence } from "../bytecode/sequence.ts";
import { assignedVariables } from "../bytecode/stored.ts";
import type { Entry, MethodBody } from "../object/method-entry.ts";
import type { RModule } from "../object/module.ts";
import type { Result } from "../object/result.ts";
import { Signature } from "../object/signature.ts";
import { young } from "../object/young.ts";
import type { Value } from "../object/value.ts";
import { interpretCall } from "./interpreter.ts";
import { Op } from "./op.ts";
import type { RubyFrame } from "./ruby-frame.ts";
import type { Scope } from "./scope.ts";
import type { BlockKey } from "./symbol-proc.ts";

/** The method that code belongs to: what `super` and `__method__` need. */
export interface MethodContext {
  readonly owner: RModule;
  readonly name: string;
  /** Which appearance of `owner` among the receiver's ancestors this is. */
  readonly occurrence: number;
  /** What `__callee__` gives, where that is not `name`. */
  readonly alias?: string;
}

/** Compiled code that continues a frame from one instruction. An instruction keeps a list of them. */
export interface ResumePoint {
  readonly run: (frame: RubyFrame, depth: number) => Result;
  /** Whether it leaves the locals in their environment, and so suits one that is captured. */
  readonly sharesLocals: boolean;
  /** What the frame's block must be, and the last one behind that, because they were inlined. */
  readonly block: BlockKey | null;
  readonly lastBlock: BlockKey | null;
  next: ResumePoint | null;
}

/** What is made when a Code first runs. Each frame copies the blanks, which are all nil. */
interface Linked {
  readonly ops: Op[];
  readonly blankLocals: readonly Value[];
  readonly blankStack: readonly Value[];
}

/** Sliced from one array, so that V8 stores them all alike. */
const NILS: Value[] = [null];

export function nils(count: number): Value[] {
  while (NILS.length < count) NILS.push(null);
  return NILS.slice(0, count);
}

function link(code: Code): Linked {
  const { instructions, locals, catchTable } = code.sequence;
  const ops: Op[] = [];
  const depths = new Map(catchTable.map(({ target, depth }) => [target, depth + 1]));
  let [depth, deepest] = [0, 1];
  for (const instruction of instructions) {
    const op = new Op(instruction, code);
    depth = depths.get(ops.length) ?? depth;
    deepest = Math.max(deepest, depth, (depth += op.pushes - op.pops));
    if ("target" in instruction) depths.set(instruction.target, depth);
    ops.push(op);
  }
  // A loop that is entered at its end may need more stack than this, and then grows it.
  return { ops, blankLocals: nils(locals.length), blankStack: nils(deepest) };
}

/**
 * A sequence as one VM runs it in one place, with its caches and profiles. Each execution of a `def`
 * makes a new one, so its scope and method never vary and no cache has to check them.
 */
export class Code implements MethodBody {
  readonly sequence: Sequence;
  readonly signature: Signature;
  readonly scope: Scope;
  readonly method: MethodContext | null;
  /** For a block or an eval, the code around it. */
  readonly parent: Code | null;
  readonly usesCell: boolean = false;
  /** The interpreter's entry, which is also `entry` while there is no compiled code. */
  readonly interpret: Entry;
  entry: Entry;
  calls: number = 0;
  /** How many instructions its compiled entry holds, with all that was inlined. Zero while it has none. */
  compiledSize: number = 0;
  /** Whether it has a loop of its own that turns many times in each call. */
  loopsLong: boolean = false;
  private knownLinked: Linked | null = null;

  constructor(sequence: Sequence, scope: Scope, method: MethodContext | null = null, parent: Code | null = null) {
    this.sequence = sequence;
    this.signature = new Signature(sequence.parameters, false);
    this.scope = scope;
    this.method = method;
    this.parent = parent;
    this.entry = this.interpret = young<Entry>((self, block, depth, ...slots) =>
      interpretCall(this, self, block, depth, slots),
    );
  }

  get ops(): Op[] {
    return this.linked.ops;
  }

  get linked(): Linked {
    return (this.knownLinked ??= link(this));
  }

  rebound(owner: RModule, occurrence: number): Code {
    return this.copy({ ...this.method!, owner, occurrence });
  }

  /** The same method as another, with caches of its own. */
  copy(method: MethodContext, scope: Scope = this.scope): Code {
    const copy = new Code(this.sequence, scope, method);
    copy.signature.ruby2Keywords = this.signature.ruby2Keywords;
    return copy;
  }

  assignedVariables(): string[] {
    const { sequence } = this;
    if (!knownAssignments.has(sequence)) knownAssignments.set(sequence, assignedVariables(sequence.bytecode));
    return knownAssignments.get(sequence)!;
  }
}

const knownAssignments = new WeakMap<Sequence, string[]>();
