import type { Assumption, Dependent } from "../object/assumption.ts";
import { labelOf } from "../vm/backtrace.ts";
import type { Code, MethodContext } from "../vm/code.ts";
import type { Op } from "../vm/op.ts";
import { vm } from "../vm/state.ts";
import type { BlockKey } from "../vm/symbol-proc.ts";
import { type Subject, type UnitKind, jitWatch } from "./observer.ts";

/** An exit costs about a microsecond and a compilation a millisecond, so a rare exit is left alone. */
const EXITS_BEFORE_RECOMPILING = 40;
/** Each failure widens the profile. After this many at one instruction, the code there stops guessing. */
const FAILURES_BEFORE_CAUTION = 3;
/** After this many recompilations, instructions that have never run are compiled too. */
const RECOMPILATIONS_BEFORE_COMPLETE = 8;

/** What has gone wrong in the compilations of one function. */
export class History {
  recompilations: number = 0;
  wasInvalidated: boolean = false;
  unsupported: boolean = false;
  private readonly failures: Map<string, number> = new Map();

  get skipsUnusedCode(): boolean {
    return this.recompilations < RECOMPILATIONS_BEFORE_COMPLETE;
  }

  hasFailedAt(position: string): boolean {
    return this.failures.has(position);
  }

  isCautiousAt(position: string): boolean {
    return this.failures.size > 0 && (this.failures.get(position) ?? 0) >= FAILURES_BEFORE_CAUTION;
  }

  noteFailure(position: string): void {
    this.failures.set(position, (this.failures.get(position) ?? 0) + 1);
  }
}

const histories = new WeakMap<object, History>();

function historyOf(subject: object): History {
  let history = histories.get(subject);
  if (history === undefined) histories.set(subject, (history = new History()));
  return history;
}

/** A guess in compiled code, and how often it has been wrong. */
export interface Guess {
  readonly position: string;
  readonly op: Op;
  /** What it means when the guess is wrong. */
  readonly why: string;
  count: number;
}

/** One compiled function, from its installation until it is thrown away. */
export class Unit implements Dependent, Subject {
  readonly kind: UnitKind;
  readonly code: Code;
  readonly history: History;
  /** What each builtin will yield to, as the frame shows for which a resume function is made. */
  readonly yieldsTo: Map<MethodContext | null, BlockKey | null> = new Map();
  readonly warmCallees: Set<Code> = new Set();
  private uninstall: (() => void) | null;

  /** Units with the same `subject` share their History. */
  constructor(kind: UnitKind, code: Code, subject: object, uninstall: () => void) {
    this.kind = kind;
    this.code = code;
    this.history = historyOf(subject);
    this.uninstall = uninstall;
  }

  /** For recursion, and for V8's profilers. Only letters and digits of the Ruby name get through. */
  get functionName(): string {
    return `${this.kind}_${labelOf(this.code).replace(/\W+/g, "_").slice(0, 60)}_${Math.abs(this.code.sequence.line)}`;
  }

  /** Something it assumed has changed, so it must not run another instruction. */
  invalidate(broken: Assumption): void {
    this.history.wasInvalidated ||= this.uninstall !== null && !vm.options.stress;
    this.retire(`it relied on ${broken.subject}, which changed`);
    vm.staleCode = true;
    vm.ticks = 0;
  }

  /** The code is still right, so activations of it may go on. */
  guessFailed(guess: Guess): void {
    jitWatch().observer?.exited(guess.op, guess.why);
    if (++guess.count < (vm.options.stress ? 1 : EXITS_BEFORE_RECOMPILING) || this.uninstall === null) return;
    this.history.noteFailure(guess.position);
    this.retire(`${guess.why}, at line ${guess.op.instruction.line}`);
  }

  private retire(why: string): void {
    if (this.uninstall === null) return;
    jitWatch().observer?.discarded(this, why);
    this.history.recompilations++;
    this.uninstall();
    this.uninstall = null;
  }
}
