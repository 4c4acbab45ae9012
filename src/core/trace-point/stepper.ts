import { CallFlag, Event, type Instruction } from "../../bytecode/instruction.ts";
import type { Sequence } from "../../bytecode/sequence.ts";
import { RException } from "../../object/exception.ts";
import type { MethodEntry } from "../../object/method-entry.ts";
import { type Result, type Task, UNWIND } from "../../object/result.ts";
import type { Env } from "../../vm/env.ts";
import type { Thrown } from "../../vm/frame.ts";
import { PAUSED, interpretOps } from "../../vm/interpreter.ts";
import { PreludeMethod } from "../../vm/method-bodies.ts";
import { NativeMethod } from "../../vm/native-method.ts";
import { Op, OpKind } from "../../vm/op.ts";
import { type RubyFrame, findHandler } from "../../vm/ruby-frame.ts";
import { INTERPRETER_WEIGHT, perVM, vm } from "../../vm/state.ts";
import { runTask } from "../../vm/task.ts";
import { jump, saveFrame } from "../../vm/unwind.ts";
import { type EventName, type TraceEvent, calledNames } from "./event.ts";
import { isWanted, report, reporting, takeFiberSwitches } from "./hooks.ts";

// While a hook is enabled, the interpreter runs the program's frames one instruction at a time. It is given a copy of
// the Ops in which every other instruction is a pause, and events are reported between the steps.

/** What tracing knows about one frame. */
class Activation {
  readonly pause: Op;
  readonly window: Op[];
  /** Where the window is open. */
  stepped: number = 0;
  started: boolean = false;
  /** Whether the events before the next instruction, or those of what is being thrown, have been reported. */
  reported: boolean = false;
  aborting: boolean = false;
  /** The `c_call` that has yet to return. */
  call: TraceEvent | null = null;

  constructor({ code }: Env) {
    this.pause = new Op({ op: "nop", line: 0 }, code);
    this.pause.kind = OpKind.Pause;
    this.window = code.ops.map(() => this.pause);
  }
}

const activations = new WeakMap<Env, Activation>();
/** An alias shares its original's code, so only the caller knows which name it used. */
const latestCall = perVM((): { method: MethodEntry | null } => ({ method: null }));
/** Exceptions whose `raise` has been reported, and that nothing has rescued since. */
const inFlight = new WeakSet<RException>();

function activationOf({ env }: RubyFrame): Activation | null {
  if (env.code.sequence.builtin || reporting.has(vm.context)) return null;
  let activation = activations.get(env);
  if (activation !== undefined) return activation;
  activations.set(env, (activation = new Activation(env)));
  const { method } = latestCall();
  if (method?.body === env.code) calledNames.set(env, method.name);
  return activation;
}

function eventIn({ env, place }: RubyFrame, name: EventName, details?: Partial<TraceEvent>): TraceEvent {
  return { name, env, self: env.self, line: place.instruction.line, ...details };
}

type Boundary = readonly [enter: EventName, leave: EventName];

const BOUNDARIES: Partial<Record<Sequence["kind"], Boundary>> = {
  method: ["call", "return"],
  block: ["b_call", "b_return"],
  class: ["class", "end"],
};

/** The events at the start and the end of a sequence. */
export function boundaryOf({ kind }: Sequence): Boundary | undefined {
  return BOUNDARIES[kind];
}

/** Outermost first. A block given to `define_method` is a method too. */
function boundariesOf({ code, closure }: Env): Boundary[] {
  const own = boundaryOf(code.sequence);
  if (own === undefined) return [];
  return closure?.isLambda && closure.context?.method ? [BOUNDARIES.method!, own] : [own];
}

function leaving(frame: RubyFrame, value: TraceEvent["value"]): TraceEvent[] {
  return boundariesOf(frame.env)
    .map(([, leave]) => eventIn(frame, leave, { value }))
    .reverse();
}

export function startsLine({ events = 0 }: Instruction): boolean {
  return (events & Event.LINE) !== 0;
}

function builtinCall(frame: RubyFrame): TraceEvent | null {
  const { kind, site } = frame.place;
  if (kind !== OpKind.Send) return null;
  const self = frame.stack[frame.sp - 1 - site!.argc - (site!.flags & CallFlag.ARGS_BLOCKARG ? 1 : 0)];
  const builtin = self === vm.core ? null : site!.resolve(self);
  latestCall().method = builtin;
  if (!(builtin?.body instanceof NativeMethod || builtin?.body instanceof PreludeMethod)) return null;
  // CRuby has these as Ruby code, and reporting them would only show tracing to itself.
  return builtin.owner.name === "TracePoint" ? null : eventIn(frame, "c_call", { self, builtin });
}

function afterCall({ env, place }: RubyFrame, call: TraceEvent | null, value: TraceEvent["value"]): TraceEvent[] {
  const switches = takeFiberSwitches(call ?? { env, line: place.instruction.line });
  return call === null ? switches : [...switches, { ...call, name: "c_return", value }];
}

function eventsBeforeStep(frame: RubyFrame, activation: Activation): TraceEvent[] {
  const { sequence } = frame.env.code;
  const { call } = activation;
  const top = frame.stack[frame.sp - 1];
  const events = afterCall(frame, call, top);
  const body = sequence.optionalEntries.at(-1) ?? 0;
  if (!activation.started && frame.pc === body) {
    activation.started = true;
    for (const [enter] of boundariesOf(frame.env)) events.push(eventIn(frame, enter, { line: sequence.line }));
  }
  const rescued = ((frame.place.instruction.events ?? 0) & Event.RESCUE) !== 0 && frame.handledException;
  if (rescued) {
    inFlight.delete(rescued);
    events.push(eventIn(frame, "rescue", { value: rescued }));
  }
  if (startsLine(frame.place.instruction)) events.push(eventIn(frame, "line"));
  activation.call = builtinCall(frame);
  if (activation.call !== null) events.push(activation.call);
  if (frame.place.kind === OpKind.Leave) events.push(...leaving(frame, top));
  return events.filter(isWanted);
}

/** Passes on the UNWIND of a Task that ran between two of the frame's instructions. */
function interrupted(frame: RubyFrame, depth: number): Result {
  const thrown = vm.jump;
  if (thrown === null) return saveFrame(frame);
  vm.jump = null;
  return frame.abort(thrown, depth);
}

export function runTraced(frame: RubyFrame, callerDepth: number): Result {
  const { ops } = frame.env.code;
  const depth = callerDepth + INTERPRETER_WEIGHT;
  const activation = activationOf(frame);
  while (activation !== null && vm.tracer !== null) {
    const events = activation.reported ? [] : eventsBeforeStep(frame, activation);
    if (events.length > 0) {
      activation.reported = true;
      vm.depth = depth;
      if (runTask(report(events)) === UNWIND) return interrupted(frame, depth);
    }
    const { pc } = frame;
    activation.reported = false;
    activation.window[activation.stepped] = activation.pause;
    activation.window[pc] = ops[pc];
    activation.stepped = pc;
    const result = interpretOps(frame, depth, activation.window);
    if (result !== PAUSED) return result;
  }
  return interpretOps(frame, depth, ops);
}

function eventsOfThrow(frame: RubyFrame, activation: Activation, thrown: Thrown): TraceEvent[] {
  const { call } = activation;
  const isException = thrown instanceof RException;
  const arrived = !isException && thrown.target === frame.env ? thrown : null;
  // A `break` to this frame gives the call's value, and the frame goes on.
  if (arrived?.block && frame.place.block === arrived.block) return [];
  activation.call = null;
  activation.reported = false;
  const events = afterCall(frame, call, null);
  if (isException && !inFlight.has(thrown)) {
    inFlight.add(thrown);
    const isExplicit = call === null || ["raise", "fail"].includes(call.builtin!.originalName);
    events.push({ ...(isExplicit ? eventIn(frame, "raise") : call), name: "raise", value: thrown });
  }
  const isHandled = findHandler(frame.env.code.sequence, frame.pc, isException) !== undefined;
  return [...events, ...(isHandled ? [] : leaving(frame, arrived?.value ?? null))].filter(isWanted);
}

function* reportAndThrow(events: readonly TraceEvent[], thrown: Thrown): Task {
  yield* report(events);
  return yield jump(thrown);
}

export function abortTraced(frame: RubyFrame, thrown: Thrown, depth: number): Result {
  const activation = activationOf(frame);
  const events = activation === null || activation.aborting ? [] : eventsOfThrow(frame, activation, thrown);
  if (activation !== null) activation.aborting = events.length > 0;
  if (events.length === 0) return frame.handle(thrown, depth);
  vm.depth = depth + INTERPRETER_WEIGHT;
  const result = runTask(reportAndThrow(events, thrown));
  return result === UNWIND ? interrupted(frame, depth) : result;
}
