import { standardLibraryDirectory } from "../../host/assets.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import type { SourcePosition } from "../../object/constant-entry.ts";
import { RException } from "../../object/exception.ts";
import type { MethodBody, MethodEntry, MethodRow } from "../../object/method-entry.ts";
import type { RModule } from "../../object/module.ts";
import { moduleNamed } from "../../object/world.ts";
import { Code, type MethodContext } from "../../vm/code.ts";
import { Attribute, PreludeMethod, ProcMethod, refuseForeignProc } from "../../vm/method-bodies.ts";
import { NativeMethod } from "../../vm/native-method.ts";
import { Closure, NativeProc, type RProc } from "../../vm/proc.ts";
import { perVM } from "../../vm/state.ts";
import { isShareable, shareableCopy } from "../transfer/shareable.ts";
import { type MethodContextRecord, entities } from "./entities.ts";
import { type ValueRecord, describeValue, reviveValue } from "./values.ts";

type BodyRecord =
  | { readonly kind: "code"; readonly code: number }
  | { readonly kind: "builtin"; readonly owner: number; readonly name: string }
  | { readonly kind: "attribute"; readonly args: [string, boolean, SourcePosition | null] }
  /** Without a Proc if that is not shareable. */
  | { readonly kind: "proc"; readonly proc: ValueRecord | null; readonly method: MethodContextRecord };

export type RowRecord =
  | Exclude<MethodRow, MethodEntry>
  | (Omit<MethodEntry, "owner" | "definer" | "body"> & {
      readonly owner: number;
      readonly definer: number;
      readonly body: BodyRecord;
    });

/** Where a builtin was declared, which is how another node finds its own. */
function declarationOf(body: MethodBody): Pick<MethodContext, "owner" | "name"> | null {
  if (body instanceof PreludeMethod) return body.declaration;
  if (!(body instanceof NativeMethod)) return null;
  const { label, name } = body;
  const module = moduleNamed(label.slice(0, -name.length - 1));
  return { owner: label.at(-name.length - 1) === "#" ? module : singletonClassOf(module), name };
}

const displacedBuiltins = perVM(() => new Map<RModule, Map<string, MethodBody>>());

/** Call before a row changes. An alias of the builtin that was there may still have to be resolved. */
export function rememberBuiltin(target: RModule, name: string): void {
  const body = target.methods.get(name)?.body;
  if (typeof body !== "object") return;
  const declaration = declarationOf(body);
  if (declaration?.owner !== target || declaration.name !== name) return;
  displacedBuiltins().set(target, (displacedBuiltins().get(target) ?? new Map<string, MethodBody>()).set(name, body));
}

/** Parts of the standard library that are C in CRuby are Ruby here, and their `define_method`s must work anywhere. */
export function isLibraryProc(proc: Closure): boolean {
  return proc.code.sequence.path.startsWith(standardLibraryDirectory());
}

function shareableForm(proc: RProc): RProc | null {
  if (isShareable(proc)) return proc;
  if (!(proc instanceof Closure && isLibraryProc(proc))) return null;
  try {
    return shareableCopy(proc, null, true);
  } catch (refusal) {
    if (refusal instanceof RException) return null;
    throw refusal;
  }
}

function describeBody({ body, owner, name }: MethodEntry): BodyRecord {
  if (body instanceof Code) return { kind: "code", code: entities().idOf(body) };
  if (body instanceof Attribute) return { kind: "attribute", args: [body.variable, body.writes, body.position] };
  const declaration = declarationOf(body);
  if (declaration !== null)
    return { kind: "builtin", owner: entities().idOf(declaration.owner), name: declaration.name };
  const isProc = body instanceof ProcMethod;
  const shareable = isProc ? shareableForm(body.proc) : null;
  const proc = shareable && describeValue(shareable);
  return {
    kind: "proc",
    proc,
    method: entities().describeContext(isProc ? body.method : { owner, name, occurrence: 0 }),
  };
}

function reviveBody(record: BodyRecord): MethodBody {
  switch (record.kind) {
    case "code":
      return entities().get(record.code) as Code;
    case "attribute":
      return new Attribute(...record.args);
    case "builtin": {
      const owner = entities().get(record.owner) as RModule;
      return displacedBuiltins().get(owner)?.get(record.name) ?? (owner.methods.get(record.name)!.body as MethodBody);
    }
    case "proc": {
      const proc = record.proc === null ? refusingProc() : (reviveValue(record.proc) as RProc);
      return new ProcMethod(proc, entities().reviveContext(record.method));
    }
  }
}

function refusingProc(): RProc {
  return new NativeProc(refuseForeignProc);
}

export function describeRow(row: MethodRow): RowRecord {
  if (!("owner" in row)) return row;
  const [owner, definer] = [row.owner, row.definer ?? null].map((module) => entities().idOf(module));
  return { ...row, owner, definer, body: describeBody(row) };
}

export function reviveRow(record: RowRecord): MethodRow {
  if (!("owner" in record)) return record;
  const { name, originalName, visibility } = record;
  const owner = entities().get(record.owner) as RModule;
  const body = reviveBody(record.body);
  // A builtin that was copied elsewhere, as a Struct's class methods are, looks for `super` from there.
  const isMoved = body instanceof PreludeMethod && body.declaration.owner !== owner && name === originalName;
  const definer = entities().get(record.definer) as RModule | undefined;
  return { name, originalName, owner, definer, visibility, body: isMoved ? body.rebound(owner, 0) : body };
}
