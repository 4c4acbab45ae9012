import { instanceShapeOf } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import type { RBasic } from "../../object/basic.ts";
import { changeClass } from "../../object/class-change.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import { serialOf } from "../../object/describe.ts";
import { argumentError, checkFrozen, typeError } from "../../object/errors.ts";
import { freeze, getInstanceVariable, setInstanceVariable } from "../../object/instance-variables.ts";
import type { MethodBody } from "../../object/method-entry.ts";
import { type RClass, type RModule, type MemberLayout } from "../../object/module.ts";
import { readSlot, writeSlot } from "../../object/object.ts";
import type { Task } from "../../object/result.ts";
import type { Shape } from "../../object/shape.ts";
import { type RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { toName } from "../../vm/conversion.ts";
import { Attribute } from "../../vm/method-bodies.ts";

/**
 * Where the members of a Struct or Data class are. Each is a hidden instance variable of an ordinary object, so
 * their readers and writers are ordinary attributes. The class has the list in its own hidden variable `%members`.
 */
export class Layout implements MemberLayout {
  readonly members: readonly RSymbol[];
  readonly keywordInit: Value;
  /** Tells the class apart in hash codes. */
  readonly serial: number;
  readonly variables: readonly string[];
  private readonly empty: Shape;
  /** The shapes that nearly every instance has, with member `i` in slot `i`. */
  private readonly full: Shape;
  readonly frozen: Shape;

  constructor(klass: RClass, members: readonly RSymbol[], keywordInit: Value) {
    this.members = members;
    this.keywordInit = keywordInit;
    this.serial = serialOf(klass);
    this.variables = members.map(variableOf);
    this.empty = instanceShapeOf(klass);
    this.full = this.variables.reduce((shape, name) => shape.withVariable(name), this.empty);
    this.frozen = this.full.asFrozen();
  }

  get(object: RBasic, index: number): Value {
    if (object.shape === this.full || object.shape === this.frozen) return readSlot(object, index);
    return getInstanceVariable(object, this.variables[index]) ?? null;
  }

  set(object: RBasic, index: number, value: Value): void {
    if (object.shape === this.full) writeSlot(object, index, value);
    else setInstanceVariable(object, this.variables[index], value);
  }

  values(object: RBasic): Value[] {
    // Any list of that length will do.
    const values: Value[] = this.members.slice();
    for (let index = 0; index < values.length; index++) values[index] = this.get(object, index);
    return values;
  }

  /** Sets every member. Those beyond `values` become nil. */
  fill(object: RBasic, values: readonly Value[]): void {
    if (object.shape === this.empty) object.shape = this.full;
    else checkFrozen(object);
    for (let index = 0; index < this.members.length; index++) {
      this.set(object, index, index < values.length ? values[index] : null);
    }
  }
}

function variableOf(member: RSymbol): string {
  return `%.${member.name}`;
}

export function layoutOf(klass: RClass): Layout {
  return (klass.memberLayout ??= findLayout(klass)) as Layout;
}

function findLayout(klass: RClass): Layout {
  for (let owner: RClass | null = klass; owner !== null; owner = owner.superclass) {
    const members = getInstanceVariable(owner, "%members") as RArray | undefined;
    if (members === undefined) continue;
    return klass.isSingleton
      ? layoutOf(klass.superclass!)
      : new Layout(klass, members.elements as RSymbol[], getInstanceVariable(owner, "%keyword_init") ?? null);
  }
  throw typeError("uninitialized struct");
}

export function memberValues(object: RBasic): Value[] {
  return layoutOf(object.klass).values(object);
}

export function* toMembers(names: readonly Value[]): Task<RSymbol[]> {
  const members = new Set<RSymbol>();
  for (const name of names) {
    const member = symbol(yield* toName(name));
    if (members.has(member)) throw argumentError(`duplicate member: ${member.name}`);
    members.add(member);
  }
  return [...members];
}

/** Counts as assigning its variable, so that a class with no writers still makes room for it in its objects. */
class MemberReader extends Attribute {
  override assignedVariables(): string[] {
    return [this.variable];
  }
}

export function defineBody(owner: RClass, name: string, body: MethodBody): void {
  changeClass({
    kind: "method",
    target: owner,
    name,
    row: { name, originalName: name, owner, visibility: "public", body },
  });
}

/** Gives a new class its members and their accessors, and the methods of `template` as class methods. */
export function setUpMembers(klass: RClass, members: RSymbol[], template: RModule, writable: boolean): void {
  setInstanceVariable(klass, "%members", freeze(new RArray(members)));
  for (const [name, { body }] of template.methods) defineBody(singletonClassOf(klass), name, body as MethodBody);
  for (const member of members) {
    defineBody(klass, member.name, new MemberReader(variableOf(member), false));
    if (writable) defineBody(klass, `${member.name}=`, new Attribute(variableOf(member), true));
  }
}
