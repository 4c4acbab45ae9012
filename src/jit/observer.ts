import type { Code } from "../vm/code.ts";
import type { Op } from "../vm/op.ts";
import { perVM } from "../vm/state.ts";

/** Where compiled code starts: at a call, at a place in a frame, or after a call in a stopped compiled function. */
export type UnitKind = "entry" | "resume" | "continuation";

/** A compiled function, as it is shown to people. */
export interface Subject {
  readonly kind: UnitKind;
  readonly code: Code;
}

/** Generated JavaScript, with what the compiler knows about its parts. */
export interface Listing {
  /** The function's text, with `note(op, level)` on a line before the code of each instruction. */
  annotated(note: (op: Op, level: number) => string): string;
  /** What the names `k0`, `k1` and so on stand for. */
  readonly constants: readonly unknown[];
}

/** What the JIT tells of its work. No method runs Ruby. */
export interface JitObserver {
  /** A compilation is about to start. */
  begin(): void;
  compiled(subject: Subject, inlined: readonly Code[], listing: Listing): void;
  refused(subject: Subject, why: string): void;
  /** Compiled code has left this instruction to the interpreter. */
  exited(op: Op, why: string): void;
  discarded(subject: Subject, why: string): void;
}

export const jitWatch = perVM((): { observer: JitObserver | null } => ({ observer: null }));
