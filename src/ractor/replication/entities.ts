import { Sequence } from "../../bytecode/sequence.ts";
import { setSuperclass } from "../../object/allocation.ts";
import { realClassOf, singletonClassOf } from "../../object/class-of.ts";
import type { SourcePosition } from "../../object/constant-entry.ts";
import { adoptSerial, serialOf } from "../../object/describe.ts";
import { RClass, RModule } from "../../object/module.ts";
import { Refinement } from "../../object/refinement.ts";
import { Shape } from "../../object/shape.ts";
import { classNamed, classes, moduleNamed } from "../../object/world.ts";
import { Code, type MethodContext } from "../../vm/code.ts";
import type { Activation } from "../../vm/refinements.ts";
import { Scope } from "../../vm/scope.ts";
import { perVM } from "../../vm/state.ts";
import { type KeyRecord, Layout } from "./layout.ts";

/** What every node has its own instance of, under one id. Once it has been published it is never freed. */
export type Entity = RModule | Shape | Scope | Code | Layout;

export type MethodContextRecord = readonly [owner: number, name: string, occurrence: number];

type ActivationRecord = [refinements: number[], used: number, start: SourcePosition, lastLine: number | null];

/** How to make an entity. Numbers are the ids of earlier ones, and zero is none. A module's contents follow as changes. */
export type EntityRecord = { readonly id: number } & (
  | { readonly kind: "builtin"; readonly name: string }
  | { readonly kind: "metaclass"; readonly of: number }
  | { readonly kind: "class"; readonly superclass: number }
  | { readonly kind: "module"; readonly klass: number }
  | { readonly kind: "refinement"; readonly target: number; readonly namespace: number }
  | {
      readonly kind: "shape";
      readonly klass: number;
      readonly slots: number;
      readonly names: string[];
      readonly frozen: boolean;
    }
  /** Not an entity, but what `using` has done to the scope of this id. */
  | { readonly kind: "activations"; readonly activations: readonly ActivationRecord[] }
  | { readonly kind: "scope"; readonly subject: number; readonly parent: number; readonly flags: [boolean, boolean] }
  | { readonly kind: "layout"; readonly keys: readonly KeyRecord[] }
  | { readonly kind: "block"; readonly parent: number; readonly instruction: number }
  | {
      readonly kind: "code";
      readonly sequence: Pick<Sequence, "bytecode" | "outer">;
      readonly scope: number;
      readonly method: MethodContextRecord | null;
      readonly parent: number;
      readonly ruby2Keywords: boolean;
    }
);

class Entities {
  /** Published here, and not yet in the log. */
  records: EntityRecord[] = [];
  /** The modules among them whose contents the other nodes lack. */
  newModules: RModule[] = [];
  private readonly ids: Map<Entity, number> = new Map();
  private readonly byId: Map<number, Entity> = new Map();
  private readonly publishedActivations: Map<Scope, readonly Activation[]> = new Map();

  get(id: number): Entity | undefined {
    return this.byId.get(id);
  }

  /** Whether other nodes have this module, and so must hear of changes to it. */
  isPublished(module: RModule): boolean {
    if (module instanceof RClass && module.attached instanceof RModule) return this.isPublished(module.attached);
    return this.ids.has(module) || module.isBuiltin;
  }

  /** Publishes it if need be. */
  idOf(entity: Entity | null): number {
    if (entity === null) return 0;
    const known = this.ids.get(entity);
    if (known !== undefined) return known;
    // Each `instance_eval` has a scope of its own, which matters only to a `def` inside it.
    if (entity instanceof Scope && !(entity.subject instanceof RModule)) return this.idOf(entity.parent);
    const id = serialOf(entity);
    const record = this.describe(id, entity);
    this.records.push(record);
    this.ids.set(entity, id);
    this.byId.set(id, entity);
    if (entity instanceof Code) this.publishActivations(entity.scope);
    return id;
  }

  describeContext({ owner, name, occurrence }: MethodContext): MethodContextRecord {
    return [this.idOf(owner), name, occurrence];
  }

  reviveContext([owner, name, occurrence]: MethodContextRecord): MethodContext {
    return { owner: this.get(owner) as RModule, name, occurrence };
  }

  revive(record: EntityRecord): void {
    if (record.kind === "activations") return this.reviveActivations(this.get(record.id) as Scope, record.activations);
    const entity = this.create(record);
    if (entity instanceof RModule) adoptSerial(entity, record.id);
    this.ids.set(entity, record.id);
    this.byId.set(record.id, entity);
  }

  private publishActivations(innermost: Scope): void {
    for (let scope: Scope | null = innermost; scope !== null; scope = scope.parent) {
      if (scope.activations.length === 0 || this.publishedActivations.get(scope) === scope.activations) continue;
      this.publishedActivations.set(scope, scope.activations);
      const activations = scope.activations.map(({ refinements, used, start, lastLine }): ActivationRecord => {
        return [
          refinements.map((each) => this.idOf(each)),
          this.idOf(used),
          start,
          lastLine === Infinity ? null : lastLine,
        ];
      });
      this.records.push({ id: this.idOf(scope), kind: "activations", activations });
    }
  }

  private reviveActivations(scope: Scope, records: readonly ActivationRecord[]): void {
    scope.activations = records.map(([refinements, used, start, lastLine]) => ({
      refinements: refinements.map((id) => this.get(id) as Refinement),
      used: (this.get(used) as RModule | undefined) ?? null,
      start,
      lastLine: lastLine ?? Infinity,
    }));
    this.publishedActivations.set(scope, scope.activations);
  }

  private describe(id: number, entity: Entity): EntityRecord {
    if (entity instanceof RModule) return this.describeModule(id, entity);
    if (entity instanceof Layout) return { id, kind: "layout", keys: entity.records };
    if (!(entity instanceof Shape)) return this.describeCode(id, entity);
    const { klass, inlineSlots: slots, frozen } = entity;
    return { id, kind: "shape", klass: this.idOf(klass), slots, names: entity.names(), frozen };
  }

  private describeModule(id: number, module: RModule): EntityRecord {
    if (module.isBuiltin) return { id, kind: "builtin", name: module.name! };
    if (module instanceof RClass && module.attached instanceof RModule) {
      return { id, kind: "metaclass", of: this.idOf(module.attached) };
    }
    this.newModules.push(module);
    if (module instanceof Refinement) {
      return { id, kind: "refinement", target: this.idOf(module.target), namespace: this.idOf(module.namespace) };
    }
    if (!(module instanceof RClass)) return { id, kind: "module", klass: this.idOf(realClassOf(module)) };
    // The singleton class of an ordinary object becomes a module that only holds its methods.
    if (module.isSingleton) return { id, kind: "module", klass: this.idOf(classes.Module) };
    return { id, kind: "class", superclass: this.idOf(module.superclass) };
  }

  private describeCode(id: number, entity: Scope | Code): EntityRecord {
    const parent = this.idOf(entity.parent);
    if (entity instanceof Scope) {
      const subject = this.idOf(entity.subject as RModule);
      return { id, kind: "scope", subject, parent, flags: [entity.onlyDefines, entity.isSingleton] };
    }
    const instruction = entity.parent?.ops.findIndex((op) => op.block === entity) ?? -1;
    if (instruction >= 0) return { id, kind: "block", parent, instruction };
    return {
      id,
      kind: "code",
      sequence: { bytecode: entity.sequence.bytecode, outer: entity.sequence.outer },
      scope: this.idOf(entity.scope),
      method: entity.method && this.describeContext(entity.method),
      parent,
      ruby2Keywords: entity.signature.ruby2Keywords,
    };
  }

  private create(record: Exclude<EntityRecord, { kind: "activations" }>): Entity {
    const at = <T extends Entity>(id: number): T => (this.get(id) ?? null) as T;
    switch (record.kind) {
      case "builtin":
        return moduleNamed(record.name);
      case "metaclass":
        return singletonClassOf(at<RModule>(record.of));
      case "class": {
        const klass = new RClass(classes.Class.rootShape());
        if (record.superclass !== 0) setSuperclass(klass, at(record.superclass));
        return klass;
      }
      case "module":
        return new RModule(at<RClass>(record.klass).rootShape());
      case "refinement":
        return new Refinement(classNamed("Refinement").rootShape(), at(record.target), at(record.namespace));
      case "shape": {
        const klass = at<RClass>(record.klass);
        const sent = klass.rootShape(record.slots);
        // Objects from elsewhere get the layout of those made here, which keeps call sites monomorphic.
        const root = klass.allocator === "object" && record.slots > 0 ? (klass.instanceShape ??= sent) : sent;
        const shape = record.names.reduce((parent, name) => parent.withVariable(name), root);
        return record.frozen ? shape.asFrozen() : shape;
      }
      case "scope":
        return new Scope(at<RModule>(record.subject), at<Scope>(record.parent), ...record.flags);
      case "layout":
        return new Layout(record.keys);
      case "block":
        return at<Code>(record.parent).ops[record.instruction].block!;
      case "code": {
        const method = record.method && this.reviveContext(record.method);
        const sequence = new Sequence(record.sequence.bytecode, record.sequence.outer);
        const code = new Code(sequence, at(record.scope), method, at<Code>(record.parent));
        code.signature.ruby2Keywords = record.ruby2Keywords;
        return code;
      }
    }
  }
}

export const entities = perVM(() => new Entities());
