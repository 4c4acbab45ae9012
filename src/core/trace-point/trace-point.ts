import type { Sequence } from "../../bytecode/sequence.ts";
import { RBasic } from "../../object/basic.ts";
import { typeName } from "../../object/describe.ts";
import { argumentError, runtimeError, typeError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { RClass } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { currentThread } from "../../scheduler/current.ts";
import { RThread } from "../../scheduler/thread.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { callProc } from "../../vm/call.ts";
import { convert, inspect, toInt } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import { codeOf } from "../../vm/method-bodies.ts";
import * as param from "../../vm/parameters.ts";
import { Closure, type RProc, escape } from "../../vm/proc.ts";
import { vm } from "../../vm/state.ts";
import { RMethod } from "../method/method-object.ts";
import { arityParameters, parameterArray, sequenceParameters } from "../proc/signature.ts";
import { EVENT_NAMES, type EventName, type TraceEvent, bindingOfEvent, methodOfEvent } from "./event.ts";
import { type Hook, reporting } from "./hooks.ts";
import { boundaryOf, startsLine } from "./stepper.ts";
import { addHook, removeHook } from "./tracer.ts";

class RTracePoint extends RBasic {
  readonly events: ReadonlySet<EventName>;
  readonly block: RProc;
  hook: Hook | null = null;

  constructor(klass: RClass, events: ReadonlySet<EventName>, block: RProc) {
    super(klass.rootShape());
    this.events = events;
    this.block = escape(block);
  }
}

const tracePoint = core.class<RTracePoint>("TracePoint", { allocate: null });

const CALLS: readonly EventName[] = ["call", "b_call", "c_call"];
const RETURNS: readonly EventName[] = ["return", "b_return", "c_return"];

function* eventsNamed(given: Value): Task<readonly EventName[]> {
  const { name } = yield* convert(given, "to_sym", "Symbol", (value) => value instanceof RSymbol);
  if (name === "a_call" || name === "a_return") return name === "a_call" ? CALLS : RETURNS;
  if (!EVENT_NAMES.includes(name as EventName)) throw argumentError(`unknown event: ${name}`);
  return [name as EventName];
}

function* create(klass: RClass, names: Value[], block: RProc | null): Task<RTracePoint> {
  const events: EventName[] = names.length === 0 ? [...EVENT_NAMES] : [];
  for (const name of names) events.push(...(yield* eventsNamed(name)));
  if (block === null) throw argumentError("must be called with a block");
  return new RTracePoint(klass, new Set(events), block);
}

tracePoint.singletonMethod("new", [param.rest, param.block], create);

tracePoint.singletonMethod("trace", [param.rest, param.block], function* (klass, names, block) {
  const created = yield* create(klass, names, block);
  yield* enable(created, undefined, null);
  return created;
});

tracePoint.singletonMethod("allow_reentry", [param.block], function* (_, block) {
  if (block === null) throw argumentError("no block given");
  const context = vm.context;
  const event = reporting.get(context);
  if (event === undefined) throw runtimeError("no need to allow reentrance.");
  reporting.delete(context);
  try {
    return yield callProc(block, []);
  } finally {
    reporting.set(context, event);
  }
});

function withNested(sequence: Sequence): Sequence[] {
  const nested = sequence.instructions.flatMap((instruction) => {
    const inner = "block" in instruction ? instruction.block : "body" in instruction ? instruction.body : null;
    return inner === null ? [] : withNested(inner);
  });
  return [sequence, ...nested];
}

function canReport(sequence: Sequence, events: ReadonlySet<EventName>, line: number | null): boolean {
  if (boundaryOf(sequence)?.some((name) => events.has(name))) return true;
  if (events.has("rescue") && sequence.catchTable.some((entry) => entry.kind === "rescue")) return true;
  return (
    events.has("line") &&
    sequence.instructions.some(
      (instruction) => (line ?? instruction.line) === instruction.line && startsLine(instruction),
    )
  );
}

function targetSequences(target: Value, events: ReadonlySet<EventName>, line: number | null): Set<Sequence> {
  const code = target instanceof Closure ? target.code : target instanceof RMethod ? codeOf(target.entry.body) : null;
  if (code === null || code.sequence.builtin) throw argumentError("specified target is not supported");
  if (line !== null && !events.has("line")) {
    throw argumentError("target_line is specified, but line event is not specified");
  }
  const sequences = withNested(code.sequence);
  const isMethod = target instanceof RMethod && (events.has("call") || events.has("return"));
  if (isMethod || sequences.some((sequence) => canReport(sequence, events, line))) return new Set(sequences);
  throw argumentError("can not enable any hooks");
}

function* setHook(self: RTracePoint, hook: Hook | null): Task {
  if (self.hook !== null) removeHook(self.hook);
  self.hook = hook;
  return hook === null ? null : yield* addHook(hook);
}

/** For as long as the block runs, if there is one. */
function* switchTo(self: RTracePoint, hook: Hook | null, block: RProc | null): Task {
  const previous = self.hook;
  yield* setHook(self, hook);
  if (block === null) return previous !== null;
  try {
    return yield callProc(block, []);
  } finally {
    yield* setHook(self, previous);
  }
}

function* enable(self: RTracePoint, keywords: RHash | undefined, block: RProc | null): Task {
  const [target = null, givenLine = null, givenThread] = takeKeywords(keywords, [
    "target",
    "target_line",
    "target_thread",
  ]);
  const thread =
    givenThread === undefined && block !== null && target === null ? currentThread() : (givenThread ?? null);
  if (thread !== null && !(thread instanceof RThread)) {
    throw typeError(`wrong argument type ${typeName(thread)} (expected VM/thread)`);
  }
  if (self.hook !== null && (target !== null || self.hook.sequences !== null)) {
    throw argumentError("can't nest-enable a targeting TracePoint");
  }
  if (target === null && givenLine !== null) throw argumentError("only target_line is specified");
  const line = givenLine === null ? null : yield* toInt(givenLine);
  const sequences = target === null ? null : targetSequences(target, self.events, line);
  const hook: Hook = { events: self.events, thread, sequences, line, run: () => callProc(self.block, [self]) };
  return yield* switchTo(self, hook, block);
}

tracePoint.method("enable", [param.keywords, param.block], enable);
tracePoint.method("enabled?", [], (self) => self.hook !== null);

tracePoint.method("disable", [param.block], (self, block) => {
  if (block !== null && self.hook?.sequences) throw argumentError("can't disable a targeting TracePoint in a block");
  return switchTo(self, null, block);
});

function reader(name: string, read: (event: TraceEvent) => Value | undefined, only?: readonly EventName[]): void {
  tracePoint.method(name, [], () => {
    const event = reporting.get(vm.context);
    if (event === undefined) throw runtimeError("access from outside");
    if (only?.includes(event.name) === false) throw runtimeError("not supported by this event");
    return read(event) ?? null;
  });
}

function symbolOrNil(name: string | undefined): Value {
  return name === undefined ? null : symbol(name);
}

function parametersOf({ builtin, env }: TraceEvent): Value {
  if (builtin !== undefined) return parameterArray(arityParameters(Math.max(builtin.body.signature.arity, -1)));
  return parameterArray(sequenceParameters(env!.code.sequence, env!.closure?.isLambda ?? true));
}

reader("event", (event) => symbol(event.name));
reader("lineno", (event) => event.line);
reader("path", ({ env }) => env && newString(env.code.sequence.path));
reader("self", (event) => event.self);
reader("binding", bindingOfEvent);
reader("method_id", (event) => symbolOrNil(methodOfEvent(event)?.name));
reader("callee_id", (event) => symbolOrNil(methodOfEvent(event)?.callee));
reader("defined_class", (event) => methodOfEvent(event)?.owner);
reader("parameters", parametersOf, [...CALLS, ...RETURNS]);
reader("return_value", (event) => event.value, RETURNS);
reader("raised_exception", (event) => event.value, ["raise", "rescue"]);
reader("eval_script", (event) => event.value, ["script_compiled"]);

tracePoint.method("inspect", [], function* (self) {
  const event = reporting.get(vm.context);
  if (event === undefined) return newString(`#<TracePoint:${self.hook === null ? "disabled" : "enabled"}>`);
  const { name, env, line } = event;
  if (env === null && name === "fiber_switch") return newString(`#<TracePoint:${name} :0>`);
  if (env === null) return newString(`#<TracePoint:${name} ${(yield* inspect(event.self)).text}>`);
  const method = /^(c_)?(call|return)$/.test(name) ? ` '${methodOfEvent(event)!.name}'` : "";
  return newString(`#<TracePoint:${name}${method} ${env.code.sequence.path}:${line}>`);
});
