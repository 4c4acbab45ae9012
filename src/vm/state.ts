import { Assumption } from "../object/assumption.ts";
import type { RBasic } from "../object/basic.ts";
import type { RException } from "../object/exception.ts";
import type { Entry } from "../object/method-entry.ts";
import type { RModule } from "../object/module.ts";
import type { Result, Task } from "../object/result.ts";
import type { RString } from "../object/string.ts";
import type { Value } from "../object/value.ts";
import { World, classes, shapes, world } from "../object/world.ts";
import type { Cell } from "./env.ts";
import type { Code, ResumePoint } from "./code.ts";
import type { Context, Frame, Thrown } from "./frame.ts";
import type { GlobalName } from "./globals.ts";
import type { NativeMethod } from "./native-method.ts";
import type { Op } from "./op.ts";
import type { RProc } from "./proc.ts";
import type { Reentry, StackLayout } from "./stack-layout.ts";
import type { RubyFrame } from "./ruby-frame.ts";
import type { Scope } from "./scope.ts";

/** `depth` is roughly the machine words of JavaScript stack in use. Half of the stack is left for builtins and for error. */
export const DEPTH_PER_MB = 60_000;
export const INTERPRETER_WEIGHT = 120;
export const BUILTIN_WEIGHT = 120;

/** Frames of one fiber, builtins' included, beyond which SystemStackError is raised. */
export const MAX_FRAMES = 100_000;

/** Not Infinity, which would make V8 keep every count that is derived from a threshold in floating point. */
const UNREACHED = 2 ** 30;

/** Why frames are being saved to the heap. */
export const enum Stop {
  /** `vm.raised` needs its backtrace. */
  Raise,
  /** A builtin wants to read this fiber's frames. */
  Inspect,
  /** A builtin wants the RubyFrame of the program's code that called it. */
  Unpack,
  /** The whole JavaScript stack must go, through any fibers that run on top of one another. */
  Flush,
  /** The same, because it is too deep. */
  Overflow,
  /** The fiber stops here, and whoever drives it decides what runs next. */
  Suspend,
  /** The sampler wants to read this fiber's frames. Nothing else runs meanwhile. */
  Sample,
}

export interface Compiler {
  /** May replace `code.entry`. */
  compileEntry(code: Code): void;
  /** Code that continues frames like this one, or null if they must stay in the interpreter. */
  compileResume(frame: RubyFrame): ResumePoint | null;
  /** May set `reentry.run`. */
  compileContinuation(layout: StackLayout, reentry: Reentry): void;
}

export interface Poller {
  /** Called when `vm.ticks` runs out, which it must refill. It runs no Ruby. True suspends the running fiber. */
  poll(): boolean;
}

export interface Sampler {
  /** One cell, which another thread makes non-zero when a sample is due. */
  readonly due: Int32Array;
  /** One cell, which that thread reads to learn what is running: a result of `markOf`, or zero for a builtin. */
  readonly mark: Int32Array;
  /** Numbers a place in compiled code, given the instruction of each inlined call from the outermost. */
  markOf(ops: readonly Op[]): number;
  /** Receives the running fiber's frames, and must clear `due`. It runs no Ruby. */
  take(top: Frame | null): void;
}

/** Present while a TracePoint is enabled. It takes over from the interpreter, and nothing is compiled. */
export interface Tracer {
  run(frame: RubyFrame, depth: number): Result;
  abort(frame: RubyFrame, thrown: Thrown, depth: number): Result;
  startFiber(body: () => Result): Result;
  /** Another fiber of the running thread is about to go on. It runs no Ruby. */
  switchedFiber?(): void;
  /** `source` is an eval's, or nil for a file. */
  compiled(source: Value): Task;
}

/** Present while schedules are explored, along with a Tracer. It sees the calls that no instruction makes. */
export interface Watcher {
  /** The entry to use for a builtin. `generate` makes the ordinary one. */
  wrap(method: NativeMethod, generate: (method: NativeMethod) => Entry): Entry;
  /** An attribute's reader or writer is about to run. */
  attribute(object: Value, variable: string, writes: boolean): void;
}

/** The rules for Ractors other than the main one, which run only in VMs of their own. */
export interface Isolation {
  /** Has the main Ractor do something, such as "require". */
  askMain(service: string, ...args: Value[]): Task;
  checkGlobal(name: string): void;
  /** A copy of the block that the main Ractor can run. It throws if there can be none. */
  share(block: RProc): RProc;
  /** Whether the running Ractor may call a method that is defined with this Proc. Null if any may. */
  ownerTest(proc: RProc): (() => boolean) | null;
  classVariableError(holder: RModule, name: string): RException;
  withheldVariable(object: Value, name: string): Task;
}

export interface JitLogOptions {
  readonly verbose: boolean;
  /** Where to save each compiled function. */
  readonly directory: string | null;
}

export interface VMOptions {
  readonly jit: boolean;
  /** Calls before a method or block is compiled. */
  readonly callThreshold?: number;
  readonly jitLog?: JitLogOptions;
  /** The size of this thread's JavaScript stack, if it is more than Node's one megabyte. */
  readonly stackMb?: number;
  /** Compile at once, and unwind at every chance. */
  readonly stress: boolean;
  /** For a VM that is soon thrown away, whose classes need never be collected before it is. */
  readonly disposable?: boolean;
}

/** The state of one Ruby runtime. Several can live in a process. */
export class VM {
  /** Drops at each point where a thread can switch. */
  ticks: number = 1000;
  /** Ticks that have been granted but not yet handed out, while `eagerPolls` lasts. */
  heldTicks: number = 0;
  eagerPolls: number = 0;
  /** The depth at which builtins call Ruby. Compiled code passes it as an argument. */
  depth: number = 0;
  /** Past this the stack moves to the heap and goes on empty. */
  depthBudget: number = DEPTH_PER_MB;

  /** While UNWIND is passing: what is leaving the frames, or null if they are being saved because of `stop`. */
  jump: Thrown | null = null;
  stop: Stop = Stop.Flush;
  raised: RException | null = null;
  /** A fiber that was seen to be running no handler. Entering any handler forgets it. */
  outsideHandlers: Context | null = null;
  /** The frames saved so far, linked backwards: outermost first. */
  saved: Frame | null = null;
  /** The builtin that UNWIND has just left, which is inside the next frame to be saved. */
  leftBuiltin: NativeMethod | null = null;
  /** Compiled code was invalidated, and may still be on the JavaScript stack. */
  staleCode: boolean = false;

  /** The running fiber's stack. */
  context!: Context;
  /** The caller's `$~` and `$_`, on their way to a builtin that uses them. */
  cell: Cell | null = null;
  /** Why the last call went to `method_missing`. */
  missingReason: "undefined" | "function" | "variable" | "private" | "protected" | "super" = "undefined";

  compiler: Compiler | null = null;
  poller: Poller | null = null;
  sampler: Sampler | null = null;
  /** Compiled code and builtins' wrappers look for a due sample only if they were generated with a sampler present. */
  readonly unsampled: Assumption = new Assumption("the absence of a profiler");
  tracer: Tracer | null = null;
  /** All compiled code depends on this. */
  readonly untraced: Assumption = new Assumption("the absence of tracing");
  watcher: Watcher | null = null;
  /** The builtins whose wrappers were generated without a watcher depend on this. */
  unwatched: Assumption = new Assumption("the absence of a watcher");
  isolation: Isolation | null = null;
  /** Calls, or loop turns, before code is compiled. */
  callThreshold: number = UNREACHED;
  resumeThreshold: number = UNREACHED;
  continuationThreshold: number = UNREACHED;

  /** The top-level `self`. */
  main!: RBasic;
  /** The receiver of primitives, which only the compiler's output and the prelude can reach. */
  core!: RBasic;
  preludeScope!: Scope;
  readonly globals: Map<string, GlobalName> = new Map();
  readonly frozenLiterals: Map<string, RString> = new Map();
  /** `$VERBOSE` */
  verbose: boolean | null = false;
  readonly warningCategories: Record<string, boolean> = {
    deprecated: false,
    experimental: true,
    performance: false,
    strict_unused_block: false,
  };
  readonly locals: unknown[] = [];
  options!: VMOptions;
}

/** The running VM. It is one constant object, which spares V8 a load and a check at every use. */
export const vm: VM = new VM();

const LIVE_STATE: readonly object[] = [vm, world, classes, shapes];

/** A VM's identity. It holds that VM's state while another is running. */
export class VMHandle {
  parked: object[] = [];
}

let running: VMHandle | null = null;

export function runningVM(): VMHandle {
  return running!;
}

function exchangeState(state: readonly object[]): void {
  running!.parked = LIVE_STATE.map((live) => ({ ...live }));
  state.forEach((part, index) => Object.assign(LIVE_STATE[index], part));
}

/** Every callback from the host's event loop calls this before it touches Ruby objects. */
export function enterVM(entered: VMHandle): void {
  if (entered === running) return;
  exchangeState(entered.parked);
  running = entered;
}

/** Enters a VM that has nothing in it yet. */
export function enterBlankVM(): void {
  if (running !== null) exchangeState([new VM(), new World()]);
  running = new VMHandle();
}

let localCount = 0;

/** State that each VM has its own of, made on first use. Modules keep no Ruby object in a variable. */
export function perVM<T extends object | Value>(create: () => T): () => T {
  const index = localCount++;
  return () => (vm.locals[index] ??= create()) as T;
}
