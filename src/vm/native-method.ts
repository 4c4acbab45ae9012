import { NO_PARAMETERS } from "../bytecode/sequence.ts";
import type { Entry, MethodBody, MethodEntry } from "../object/method-entry.ts";
import { type Outcome, type Task, UNWIND, isTask, settle } from "../object/result.ts";
import { Signature } from "../object/signature.ts";
import type { Value } from "../object/value.ts";
import { Cell } from "./env.ts";
import type { Parameter } from "./parameters.ts";
import type { StandIn } from "./stand-in.ts";
import { BUILTIN_WEIGHT, vm } from "./state.ts";
import { runTask } from "./task.ts";
import { raiseCaught, returnPastStaleCode, sampleOnReturn, saveLeftBuiltin } from "./unwind.ts";

export type NativeBody = (self: Value, ...args: unknown[]) => Outcome;

/** What a hot builtin promises, so that compiled code may call its function with no wrapper. */
export const enum Calling {
  Wrapped,
  /** It throws nothing, gives no Task, takes a short time, and neither keeps nor changes its `rest`. */
  Direct,
  /** Nor does it give UNWIND or run Ruby. */
  Leaf,
  /** As Direct, but it always gives UNWIND, for a stop or a new exception. */
  Stopping,
}

export interface NativeOptions {
  readonly calling?: Calling;
  readonly standIn?: StandIn;
  /** The builtin as a function of raw numbers. It gives NaN wherever the builtin does not give a Float. */
  readonly formula?: (...operands: number[]) => number;
}

export const DIRECT: NativeOptions = { calling: Calling.Direct };
export const LEAF: NativeOptions = { calling: Calling.Leaf };

/** A builtin written in TypeScript. */
export class NativeMethod implements MethodBody {
  /** Such as `Array#push` or `Math.sqrt`. Backtraces show it, and the JIT knows builtins by it. */
  readonly label: string;
  readonly name: string;
  readonly usesCell: boolean;
  readonly parameters: readonly Parameter<unknown>[];
  readonly body: NativeBody;
  readonly options: NativeOptions | undefined;
  private knownSignature: Signature | null = null;
  private wrapper: Entry | null = null;
  private coldWrapper: Entry | null = null;
  private coldCalls: number = 0;

  constructor(
    label: string,
    name: string,
    parameters: readonly Parameter<unknown>[],
    body: NativeBody,
    options?: NativeOptions,
  ) {
    this.label = label;
    this.name = name;
    this.parameters = parameters;
    this.body = body;
    this.options = options;
    this.usesCell = parameters.some((parameter) => parameter.role === "cell");
  }

  get signature(): Signature {
    return (this.knownSignature ??= signatureOf(this.parameters));
  }

  /** Good for one call. */
  get entry(): Entry {
    if (this.wrapper !== null) return this.wrapper;
    const isCold = this.coldCalls++ < COLD_CALLS && vm.sampler === null && vm.watcher === null;
    return isCold ? (this.coldWrapper ??= generateWrapper(this, "builtin")) : this.hotEntry;
  }

  /** For compiled code to keep. */
  get hotEntry(): Entry {
    return (this.wrapper ??= vm.watcher?.wrap(this, generateWrapper) ?? generateWrapper(this));
  }

  /** A sampler or a watcher has arrived, so the wrapper is generated again. */
  invalidate(): void {
    this.wrapper = null;
  }

  /** Call as UNWIND leaves the builtin, so that a backtrace can show it. */
  unwinding(): typeof UNWIND {
    if (vm.jump !== null) return UNWIND;
    if (vm.leftBuiltin !== null) saveLeftBuiltin();
    vm.leftBuiltin = this;
    return UNWIND;
  }

  rebound(): this {
    return this;
  }

  assignedVariables(): string[] {
    return [];
  }
}

/** Builtins that only raise NotImplementedError. */
export const unsupportedBodies = new WeakSet<NativeBody>();

/** Whether `respond_to?` denies a method although it exists. */
export function isUnsupported({ body }: MethodEntry): boolean {
  return body instanceof NativeMethod && unsupportedBodies.has(body.body);
}

function signatureOf(parameters: readonly Parameter<unknown>[]): Signature {
  const roles = parameters.map((parameter) => parameter.role);
  const count = (role: string, end?: number): number => roles.slice(0, end).filter((other) => other === role).length;
  const variable = roles.findIndex((role) => role === "optional" || role === "rest");
  const lead = count("required", variable < 0 ? undefined : variable);
  const shape = { lead, optional: count("optional"), rest: count("rest") > 0, post: count("required") - lead };
  return new Signature({ ...NO_PARAMETERS, ...shape, keywordRest: count("keywords") > 0 ? "collected" : "none" }, true);
}

/** A builtin may take any time, so a loop of them must reach the clock far sooner than a loop of arithmetic. */
const BUILTIN_TICKS = 1000;

/** What every wrapper needs. */
const SUPPORT = {
  UNWIND,
  isTask,
  runTask,
  raiseCaught,
  returnPastStaleCode,
  begin(depth: number): void {
    vm.depth = depth + BUILTIN_WEIGHT;
    vm.ticks -= BUILTIN_TICKS;
  },
  /** A builtin that TypeScript called without handing on a cell gets one that nobody reads. */
  takeCell(): Cell {
    const cell = vm.cell ?? new Cell();
    vm.cell = null;
    return cell;
  },
  *convertAndCall(method: NativeMethod, self: Value, given: unknown[]): Task {
    for (const [index, { conversion }] of method.parameters.entries()) {
      const argument = given[index] as Value | undefined;
      if (conversion === null || argument === undefined) continue;
      const accepted = conversion.accept(argument);
      given[index] = accepted === undefined ? yield* conversion.convert(argument) : accepted;
    }
    return yield* settle(method.body(self, ...given));
  },
};

/** Compiling a wrapper takes as long as some hundreds of calls, and most builtins that a program uses get far fewer. */
const COLD_CALLS = 500;

type WrapperFactory = (...bindings: unknown[]) => Entry;
const coldFactories = new Map<string, WrapperFactory>();

/**
 * A hot builtin gets a wrapper of its own text. One shared closure would show V8 every builtin at a single call, and
 * it would inline none of them. Cold ones have one `label`, so those with like parameters share their text.
 */
function generateWrapper(method: NativeMethod, label: string = method.label): Entry {
  const slots: string[] = [];
  const given: string[] = [];
  const passed: string[] = [];
  const tests: string[] = [];
  const accepts: Record<string, (value: Value) => unknown> = {};
  let locals = "result";
  method.parameters.forEach(({ role, conversion }, index) => {
    const name = role === "block" ? "block" : role === "cell" ? "takeCell()" : `given${index}`;
    if (role !== "block" && role !== "cell") slots.push(name);
    given.push(name);
    passed.push(conversion === null ? name : `accepted${index}`);
    if (conversion === null) return;
    accepts[`accept${index}`] = conversion.accept;
    locals += `, accepted${index}`;
    const test = `(accepted${index} = accept${index}(${name})) !== undefined`;
    tests.push(role === "optional" ? `(${name} === undefined || ${test})` : test);
  });
  const direct = `body(${["self", ...passed].join(", ")})`;
  const call =
    tests.length === 0
      ? direct
      : `${tests.join(" && ")} ? ${direct} : convertAndCall(method, self, [${given.join(", ")}])`;
  const sampling = vm.sampler && { due: vm.sampler.due, mark: vm.sampler.mark, sampleOnReturn };
  if (sampling === null) vm.unsampled.addDependent(method);
  if (vm.watcher === null) vm.unwatched.addDependent(method);
  const bindings = { ...SUPPORT, ...accepts, ...sampling, method, body: method.body };
  const outcome = `result === UNWIND ? method.unwinding() : typeof result === "object" && isTask(result) ? runTask(result, method) : returnPastStaleCode(result)`;
  const source = `return (function ${label.replace(/\W/g, "_")}(${["self", "block", "depth", ...slots].join(", ")}) {
    // ${label}
    let ${locals};
    begin(depth);${sampling === null ? "" : " mark[0] = 0;"}
    try { result = ${call}; } catch (caught) { result = raiseCaught(caught); }
    return ${sampling === null ? outcome : `(result = ${outcome}) !== UNWIND && due[0] !== 0 ? sampleOnReturn(result, method) : result`};
  })`;
  // oxlint-disable-next-line no-implied-eval -- The text comes from the runtime's own declarations.
  const factory = coldFactories.get(source) ?? (new Function(...Object.keys(bindings), source) as WrapperFactory);
  if (label !== method.label) coldFactories.set(source, factory);
  return factory(...Object.values(bindings));
}
