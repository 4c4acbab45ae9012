import { lookup } from "../../object/method-lookup.ts";
import type { MemberLayout, RClass } from "../../object/module.ts";
import { objectConstructor } from "../../object/object.ts";
import type { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { isBuiltin } from "../../vm/method-bodies.ts";
import type { Builder } from "../builder.ts";
import type { Call } from "../calls.ts";
import { canWrite, readVariable, writeVariable } from "../instance-variables.ts";
import { newArray, newHash } from "../objects.ts";
import { ofShapes, shapesOf } from "../types.ts";
import { type Keywords, type Val, VirtualArray, symbolOf } from "../values.ts";
import { classOfReceiver } from "./forwarding.ts";
import { type Intrinsic, type Intrinsics, perClass } from "./intrinsic.ts";

function keywordValue({ keys, values }: Keywords, member: Value): Val | undefined {
  return values[keys.findLastIndex((key) => key === member)];
}

/** What each member is given, in order. Null for a call that the builtin must refuse or convert. */
function memberValues(b: Builder, { members, keywordInit }: MemberLayout, { args, keywords }: Call): Val[] | null {
  if (keywords.keys.length === 0) {
    const fits = args.length <= (keywordInit === true ? 0 : members.length);
    return fits ? members.map((_, index) => args[index] ?? b.nil) : null;
  }
  if (args.length > 0 || keywordInit === false || !keywords.keys.every((key) => members.includes(key))) return null;
  return members.map((member) => keywordValue(keywords, member) ?? b.nil);
}

/** A whole Data object, made in one step. `absent` gives the members that the call leaves out. */
function newData(b: Builder, klass: RClass, call: Call, absent: (name: string) => Val | undefined): Val | undefined {
  const { args, keywords } = call;
  const layout = klass.memberLayout;
  const initializer = lookup(klass, "initialize");
  if (layout === null || klass.isSingleton || !isBuiltin(initializer.method)) return undefined;
  const { members, variables, frozen } = layout;
  if (initializer.method!.owner !== classNamed("Data") || members.length > frozen.inlineSlots) return undefined;
  const isByName = args.length === 0 && keywords.keys.every((key) => members.includes(key));
  if (!isByName && (keywords.keys.length > 0 || args.length !== members.length)) return undefined;
  const values = members.map(
    (member, index) => args[index] ?? keywordValue(keywords, member) ?? absent(variables[index]),
  );
  if (!values.every((value) => value !== undefined)) return undefined;
  b.assume(initializer);
  const object = b.value(`new ${b.ref(objectConstructor(frozen.inlineSlots))}(${b.ref(frozen)})`, ofShapes([frozen]));
  values.forEach((value, index) => b.emit(`${object.js}.s${index} = ${b.box(value)};`));
  return object;
}

/** A method that reads the members of a receiver whose class is known. */
function reader(
  compile: (b: Builder, call: Call, members: readonly Value[], read: (member: Value) => Val) => Val | undefined,
): Intrinsic {
  return perClass((b, call) => {
    const possible = shapesOf(b.typeOf(call.receiver));
    const layout = possible?.[0]?.klass.memberLayout;
    if (!layout) return undefined;
    const { members, variables } = layout;
    return compile(b, call, members, (member) =>
      readVariable(b, call.receiver, variables[members.indexOf(member)], possible),
    );
  });
}

export function structIntrinsics(): Intrinsics {
  const deconstruct = reader((b, _call, members, read) => newArray(b, b.position, members.map(read)));
  const deconstructKeys = reader((b, { args: [wanted] }, members, read) => {
    const keys = wanted instanceof VirtualArray ? wanted.elements.map(symbolOf) : [null];
    if (new Set(keys).size < keys.length || !keys.every((key): key is RSymbol => members.includes(key)))
      return undefined;
    return newHash(b, b.position, { keys, values: keys.map(read) });
  });
  return {
    "%DataClass#new": perClass((b, call) => {
      const klass = classOfReceiver(b, call);
      return klass === null ? undefined : newData(b, klass, call, () => undefined);
    }),
    "Data#deconstruct": deconstruct,
    "Struct#to_a": deconstruct,
    "Data#deconstruct_keys": deconstructKeys,
    "Struct#deconstruct_keys": deconstructKeys,
    "Data#with": perClass((b, call) => {
      const possible = shapesOf(b.typeOf(call.receiver));
      if (possible?.length !== 1 || call.keywords.keys.length === 0) return undefined;
      return newData(b, possible[0].klass, call, (name) => readVariable(b, call.receiver, name, possible));
    }),
    "Struct#initialize"(b, call) {
      const possible = shapesOf(b.typeOf(call.receiver));
      const layout = possible?.length === 1 && canWrite(possible) ? possible[0].klass.memberLayout : null;
      const values = layout && memberValues(b, layout, call);
      if (layout === null || values === null) return undefined;
      let [shape] = possible!;
      layout.variables.forEach((name, index) => {
        writeVariable(b, call.receiver, name, [shape], values[index]);
        if (shape.indexOf(name) < 0) shape = shape.withVariable(name);
      });
      return b.nil;
    },
  };
}
