import { RBasic } from "../../object/basic.ts";
import type { SourcePosition } from "../../object/constant-entry.ts";
import type { MethodEntry } from "../../object/method-entry.ts";
import { lookup, searchMethod } from "../../object/method-lookup.ts";
import { RClass, type RModule } from "../../object/module.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { invoke } from "../../vm/call.ts";
import { Attribute, PreludeMethod, ProcMethod, codeOf, isPreludeHelper } from "../../vm/method-bodies.ts";
import { NativeProc } from "../../vm/proc.ts";
import { BUILTIN_WEIGHT, perVM, vm } from "../../vm/state.ts";
import type { SelfCopying } from "../kernel/copy.ts";
import { type ParameterDescription, arityParameters, positionOf, sequenceParameters } from "../proc/signature.ts";

/** A method together with where it was found. */
export interface Resolution {
  readonly entry: MethodEntry;
  /** The module whose ancestors were searched. */
  readonly origin: RModule;
  /** The first that has a row for the name, which may only change the visibility. */
  readonly owner: RModule;
}

export function resolveMethod(origin: RModule, name: string, start: number = 0): Resolution | null {
  const cached = start === 0 && origin instanceof RClass ? lookup(origin, name).method : null;
  // Lookup gives the row itself unless one before it changes its visibility.
  if (cached !== null && cached.owner.methods.get(name) === cached && !isPreludeHelper(name, cached)) {
    return { entry: cached, origin, owner: cached.owner };
  }
  const entry = searchMethod(origin.ancestors, name, start);
  const owner = origin.ancestors.find((ancestor, index) => index >= start && ancestor.methods.has(name));
  return entry === null || isPreludeHelper(name, entry) ? null : { entry, origin, owner: owner! };
}

const boundShape = perVM(() => classNamed("Method").rootShape());
const unboundShape = perVM(() => classNamed("UnboundMethod").rootShape());

/** A Method, or an UnboundMethod if it has no receiver. */
export class RMethod extends RBasic implements Resolution, SelfCopying {
  readonly entry: MethodEntry;
  readonly origin: RModule;
  readonly owner: RModule;
  readonly receiver: Value | undefined;

  constructor({ entry, origin, owner }: Resolution, receiver: Value | undefined) {
    super(receiver === undefined ? unboundShape() : boundShape());
    this.entry = entry;
    this.origin = origin;
    this.owner = owner;
    this.receiver = receiver;
  }

  blankCopy(): RMethod {
    return new RMethod(this, this.receiver);
  }

  get arity(): number {
    const { body } = this.entry;
    if (body instanceof ProcMethod && body.proc instanceof NativeProc) return body.proc.arity;
    return body instanceof PreludeMethod ? Math.max(body.signature.arity, -1) : body.signature.arity;
  }

  get parameters(): ParameterDescription[] {
    const { body } = this.entry;
    if (body instanceof ProcMethod && body.proc instanceof MethodProc) return body.proc.method.parameters;
    const code = codeOf(body);
    if (code === null || code.sequence.builtin) return arityParameters(this.arity);
    const parameters = sequenceParameters(code.sequence, true);
    if (code.signature.ruby2Keywords) {
      parameters.splice(parameters.length - Number(code.sequence.parameters.block), 0, { kind: "keyrest", name: "**" });
    }
    return parameters;
  }

  get position(): SourcePosition | null {
    const { body } = this.entry;
    if (body instanceof ProcMethod && body.proc instanceof MethodProc) return body.proc.method.position;
    return body instanceof Attribute ? body.position : positionOf(codeOf(body));
  }
}

/** From Method#to_proc. */
export class MethodProc extends NativeProc {
  readonly method: RMethod;

  constructor(method: RMethod) {
    const { entry, receiver } = method;
    super((args, keywords, block) => invoke(entry.body, receiver as Value, args, keywords, block), method.arity, true);
    this.method = method;
    const { body } = entry;
    if ((body.signature.directCounts & 0b10) === 0) return;
    this.unary = (value) => {
      const depth = vm.depth;
      const result = body.entry(receiver as Value, null, depth + BUILTIN_WEIGHT, value);
      vm.depth = depth;
      return result;
    };
  }
}
