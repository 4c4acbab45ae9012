import { CallFlag } from "../../../bytecode/instruction.ts";
import { type Result, type Task, UNWIND } from "../../../object/result.ts";
import { type Value, isTruthy } from "../../../object/value.ts";
import { classOf } from "../../../object/class-of.ts";
import type { Env } from "../../../vm/env.ts";
import { type Thrown, ValueFrame } from "../../../vm/frame.ts";
import { PAUSED, interpretOps } from "../../../vm/interpreter.ts";
import { PreludeMethod } from "../../../vm/method-bodies.ts";
import { NativeMethod } from "../../../vm/native-method.ts";
import { Op, OpKind } from "../../../vm/op.ts";
import type { RubyFrame } from "../../../vm/ruby-frame.ts";
import { INTERPRETER_WEIGHT, Stop, type Tracer, vm } from "../../../vm/state.ts";
import { saveFrame, unwind } from "../../../vm/unwind.ts";
import type { Run } from "./run.ts";
import { Check, mapOf } from "./sites.ts";

/** The builtins that CRuby's instructions run without a call, and so without a check for interrupts. */
const INLINE_IN_CRUBY: Readonly<Record<string, ReadonlySet<string> | undefined>> = {
  Integer: new Set("+ - * / % == != < <= > >= & | [] succ -@ ~ abs zero? even? odd? to_i size".split(" ")),
  Float: new Set("+ - * / % == != < <= > >= -@ abs zero? positive? negative? to_f".split(" ")),
  String: new Set("+ == != << length size empty? succ =~".split(" ")),
  Array: new Set("+ << [] []= length size empty?".split(" ")),
  Hash: new Set("[] []= length size empty?".split(" ")),
  Symbol: new Set(["==", "!="]),
  Regexp: new Set(["=~"]),
};
const ALWAYS_INLINE: ReadonlySet<string> = new Set(["!", "nil?", "class", "frozen?"]);

/** Whether a Send calls what CRuby has as a C function. */
function callsCFunction({ stack, sp }: RubyFrame, { site }: Op): boolean {
  const { name, argc, flags } = site!;
  const receiver = stack[sp - 1 - argc - (flags & CallFlag.ARGS_BLOCKARG ? 1 : 0)];
  const method = receiver === vm.core || flags & CallFlag.ON_LITERAL ? null : site!.resolve(receiver);
  if (!(method?.body instanceof NativeMethod || method?.body instanceof PreludeMethod)) return false;
  if (ALWAYS_INLINE.has(name) || (method.owner.name === "BasicObject" && name.endsWith("="))) return false;
  return !INLINE_IN_CRUBY[classOf(receiver).name ?? ""]?.has(name);
}

function isTaken({ kind }: Op, value: Value): boolean {
  return kind === OpKind.BranchNil ? value === null : isTruthy(value) === (kind === OpKind.BranchIf);
}

function envAt(env: Env, level: number): Env {
  for (; level > 0; level--) env = env.closure!.env;
  return env;
}

/** The interpreter runs one instruction at a time when it is given these Ops, of which all but one are pauses. */
const window: Op[] = [];
let pause: Op;
let opening = 0;

function widenWindow({ code }: Env): void {
  if (window.length === 0) (pause = new Op({ op: "nop", line: 0 }, code)).kind = OpKind.Pause;
  while (window.length <= code.ops.length) window.push(pause);
}

/** Calls nest, so each step closes whatever is open, before and after. */
function step(frame: RubyFrame, op: Op, depth: number): Result {
  window[opening] = pause;
  window[(opening = frame.pc)] = op;
  const result = interpretOps(frame, depth, window);
  window[opening] = pause;
  return result;
}

/**
 * Runs the program's frames an instruction at a time. It reports each access to a variable, and each place where
 * CRuby checks for interrupts: where a method, a block or a C function returns, and where a branch is taken.
 */
export class Stepper implements Tracer {
  private readonly owner: Run;
  /** Frames that stopped at the switch point of this instruction, or in the C function that it calls. */
  private readonly stopped: Map<RubyFrame, number> = new Map();

  constructor(owner: Run) {
    this.owner = owner;
  }

  run(frame: RubyFrame, depth: number): Result {
    const { code } = frame.env;
    if (code.sequence.builtin) return interpretOps(frame, depth, code.ops);
    const { actor } = this.owner.scheduler;
    const callerSite = actor.site;
    if (window.length <= code.ops.length) widenWindow(frame.env);
    const result = this.stepThrough(frame, depth + INTERPRETER_WEIGHT);
    if (result === UNWIND && vm.jump === null) return result;
    this.owner.narrator?.stacks.leave(frame);
    actor.site = callerSite;
    return result;
  }

  abort(frame: RubyFrame, thrown: Thrown, depth: number): Result {
    this.stopped.delete(frame);
    return frame.handle(thrown, depth);
  }

  startFiber(body: () => Result): Result {
    return body();
  }

  *compiled(): Task {
    return null;
  }

  private stepThrough(frame: RubyFrame, depth: number): Result {
    const { scheduler, locks, history, narrator } = this.owner;
    const { actor } = scheduler;
    const { ops, sequence } = frame.env.code;
    const { sites, checks } = mapOf(sequence);
    const stoppedAt = this.stopped.get(frame);
    if (stoppedAt !== undefined) this.stopped.delete(frame);
    let hasChecked = stoppedAt === frame.pc;
    let hasReturned = stoppedAt === frame.pc - 1;
    for (; ; hasChecked = false) {
      const pc = frame.pc;
      const op = ops[pc];
      if (actor.thread.held !== actor.newestLock) locks.reconcile(actor);
      if (hasReturned) {
        actor.site = sites[pc - 1];
        narrator?.stacks.visit(frame, ops[pc - 1]);
        if (scheduler.reachPoint()) return stopAfterCall(frame);
      }
      hasReturned = false;
      actor.site = sites[pc];
      narrator?.stacks.visit(frame, op);
      let isPoint = false;
      switch (op.kind) {
        case OpKind.Send:
          hasReturned = callsCFunction(frame, op);
          break;
        case OpKind.Super:
          hasReturned = true;
          break;
        case OpKind.Leave:
          isPoint = true;
          break;
        case OpKind.Jump:
          isPoint = checks[pc] !== Check.Never;
          break;
        case OpKind.BranchIf:
        case OpKind.BranchUnless:
        case OpKind.BranchNil:
          isPoint = isTaken(op, frame.stack[frame.sp - 1]) === (checks[pc] === Check.WhenTaken);
          break;
        default:
          if (history.isShared) this.noteAccess(frame, op);
      }
      if (isPoint && !hasChecked && scheduler.reachPoint()) return this.stopBefore(frame);
      if (op.kind === OpKind.Jump) {
        // The window would stay open for a jump to itself.
        frame.pc = op.a;
        continue;
      }
      const result = step(frame, op, depth);
      if (result === PAUSED) continue;
      const isInCall = result === UNWIND && vm.jump === null && frame.waiting && frame.pc === pc;
      if (isInCall && hasReturned) this.stopped.set(frame, pc);
      return result;
    }
  }

  private stopBefore(frame: RubyFrame): Result {
    this.stopped.set(frame, frame.pc);
    unwind(Stop.Suspend);
    return saveFrame(frame);
  }

  private noteAccess({ env, stack, sp }: RubyFrame, op: Op): void {
    const { history } = this.owner;
    const { instruction } = op;
    switch (instruction.op) {
      case "getlocal":
      case "setlocal": {
        const home = envAt(env, instruction.level);
        if (home.captured) history.access(home, instruction.index, instruction.op === "setlocal", "variable");
        return;
      }
      case "getinstancevariable":
      case "definedivar":
      case "setinstancevariable":
        return history.accessVariable(env.self, instruction.name, instruction.op === "setinstancevariable");
      case "getglobal":
      case "getclassvariable":
        return history.access(vm, instruction.name, false, "variable");
      case "setglobal":
      case "setclassvariable":
        return history.access(vm, instruction.name, true, "variable");
      case "objtostring":
      case "splatarray":
      case "concattoarray":
      case "expandarray":
        return history.accessContents(stack[sp - 1], false);
      case "defined":
      case "defineclass":
      case "setconstant":
        return history.access(vm, instruction.name, instruction.op !== "defined", "hidden");
      default:
    }
  }
}

/** An interrupt that is taken here comes out of the call, and so meets the handlers around that. */
function stopAfterCall(frame: RubyFrame): Result {
  frame.pc--;
  frame.waiting = true;
  unwind(Stop.Suspend);
  saveFrame(new ValueFrame(frame.stack[--frame.sp]));
  return saveFrame(frame);
}
