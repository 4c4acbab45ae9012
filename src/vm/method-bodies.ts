import type { Bytecode } from "../bytecode/bytecode.ts";
import { NO_PARAMETERS, Sequence } from "../bytecode/sequence.ts";
import { methodOf } from "../object/class-of.ts";
import { runtimeError } from "../object/errors.ts";
import type { RHash } from "../object/hash.ts";
import type { Entry, MethodBody, MethodEntry, MethodRow } from "../object/method-entry.ts";
import type { SourcePosition } from "../object/constant-entry.ts";
import { RClass, RModule } from "../object/module.ts";
import type { Result } from "../object/result.ts";
import { Signature } from "../object/signature.ts";
import type { Value } from "../object/value.ts";
import { world } from "../object/world.ts";
import { young } from "../object/young.ts";
import { callProc } from "./call.ts";
import { Code, type MethodContext } from "./code.ts";
import { NativeMethod } from "./native-method.ts";
import { Closure, type ClosureContext, type RProc, escape, extendContext } from "./proc.ts";
import { Scope } from "./scope.ts";
import { vm } from "./state.ts";
import { raise } from "./unwind.ts";
import { VariableSite } from "./variable-site.ts";

// Code and NativeMethod are the other two kinds of body.

const READER = new Signature(NO_PARAMETERS, true);
const WRITER = new Signature({ ...NO_PARAMETERS, lead: 1 }, true);
const ANYTHING = new Signature({ ...NO_PARAMETERS, rest: true, keywordRest: "collected" }, true);

/** From `attr_reader` or `attr_writer`. */
export class Attribute implements MethodBody {
  readonly variable: string;
  readonly writes: boolean;
  readonly position: SourcePosition | null;
  readonly signature: Signature;
  readonly entry: Entry;
  readonly usesCell: boolean = false;

  constructor(variable: string, writes: boolean, position: SourcePosition | null = null) {
    const site = new VariableSite(variable);
    this.variable = variable;
    this.writes = writes;
    this.position = position;
    this.signature = writes ? WRITER : READER;
    this.entry = young<Entry>((self, _block, _depth, value) => {
      vm.watcher?.attribute(self, variable, writes);
      return writes ? site.write(self, value as Value) : site.read(self);
    });
  }

  rebound(): this {
    return this;
  }

  assignedVariables(): string[] {
    return this.writes ? [this.variable] : [];
  }
}

export function refuseForeignProc(): Result {
  return raise(runtimeError("defined with an un-shareable Proc in a different Ractor"));
}

/** From `define_method` with a block or Proc. */
export class ProcMethod implements MethodBody {
  readonly proc: RProc;
  readonly method: MethodContext;
  readonly signature: Signature;
  readonly entry: Entry;
  readonly usesCell: boolean = false;
  /** Whether only one Ractor may call it, which `entry` checks. */
  readonly isGuarded: boolean = false;
  private readonly context: ClosureContext | null = null;

  constructor(proc: RProc, method: MethodContext) {
    this.proc = escape(proc);
    this.method = method;
    if (proc instanceof Closure) {
      const code = proc.code;
      this.context = extendContext(proc.context, { method });
      this.signature = code.signature;
      const entry = young<Entry>((self, block, depth, ...slots) => code.entry(this.bind(self), block, depth, ...slots));
      const isOwner = vm.isolation?.ownerTest(proc) ?? null;
      this.isGuarded = isOwner !== null;
      this.entry = isOwner === null ? entry : (...args) => (isOwner() ? entry(...args) : refuseForeignProc());
    } else {
      this.signature = ANYTHING;
      this.entry = (_self, block, depth, args, keywords) => {
        vm.depth = depth;
        return callProc(proc, args as Value[], keywords as RHash | undefined, block as RProc | null);
      };
    }
  }

  /** The closure that runs as one call of the method. */
  bind(self: Value): Closure {
    const { code, env } = this.proc as Closure;
    return escape(new Closure(code, env, self, true, this.context));
  }

  rebound(owner: RModule, occurrence: number): ProcMethod {
    return new ProcMethod(this.proc, { owner, name: this.method.name, occurrence });
  }

  assignedVariables(): string[] {
    return this.proc instanceof Closure ? this.proc.code.assignedVariables() : [];
  }
}

/** Replacing a method that has an alias loses nothing, so it draws no warning. */
export const aliasedBodies = new WeakSet<MethodBody>();

/** Whether this is one of the runtime's own methods under its own name. */
export function isBuiltin(method: MethodEntry | null): boolean {
  if (method === null || method.name !== method.originalName) return false;
  return method.body instanceof NativeMethod || method.body instanceof PreludeMethod;
}

/** Reflection does not show the prelude's own private methods. */
export function isPreludeHelper(name: string, row: MethodRow): boolean {
  return row.body instanceof PreludeMethod && name.startsWith("__");
}

/** The test for a fast path that skips a call. */
export function hasBuiltin(receiver: Value, name: string): boolean {
  return isBuiltin(methodOf(receiver, name));
}

/** The VMs of a process share these. */
const decodedSequences = new Map<string, Sequence>();

function decodeSequence(json: string): Sequence {
  let sequence = decodedSequences.get(json);
  if (sequence === undefined) decodedSequences.set(json, (sequence = new Sequence(JSON.parse(json) as Bytecode)));
  return sequence;
}

/** A builtin written in Ruby, which is decoded when it is first used. */
export class PreludeMethod implements MethodBody {
  readonly usesCell: boolean = false;
  private readonly json: string;
  /** Where the prelude defines it, which a rebound copy remembers. */
  readonly declaration: MethodContext;
  private readonly method: MethodContext;
  private decoded: Code | null = null;

  constructor(json: string, method: MethodContext, declaration: MethodContext = method) {
    this.json = json;
    this.method = method;
    this.declaration = declaration;
  }

  get code(): Code {
    return (this.decoded ??= new Code(decodeSequence(this.json), preludeScopeOf(this.method.owner), this.method));
  }

  get signature(): Signature {
    return this.code.signature;
  }

  get entry(): Entry {
    return this.code.entry;
  }

  rebound(owner: RModule, occurrence: number): PreludeMethod {
    return new PreludeMethod(this.json, { owner, name: this.method.name, occurrence }, this.declaration);
  }

  assignedVariables(): string[] {
    return [...this.json.matchAll(/"op":"setinstancevariable"[^}]*"name":"([^"]+)"/g)].map((match) => match[1]);
  }
}

/** Prelude code sees the constants of its module and of the modules that its name is nested in. */
function preludeScopeOf(owner: RModule): Scope {
  const home = owner instanceof RClass && owner.attached instanceof RModule ? owner.attached : owner;
  const path = home.name?.split("::") ?? [];
  return path.reduce((outer, _, index) => {
    const module = world.builtins.get(path.slice(0, index + 1).join("::"));
    return module === undefined ? outer : new Scope(module, outer);
  }, vm.preludeScope);
}

/** The Ruby code behind a body, if there is any. */
export function codeOf(body: MethodBody): Code | null {
  if (body instanceof Code) return body;
  if (body instanceof PreludeMethod) return body.code;
  return body instanceof ProcMethod && body.proc instanceof Closure ? body.proc.code : null;
}
