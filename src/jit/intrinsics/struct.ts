import type { MemberLayout } from "../../object/module.ts";
import type { Builder } from "../builder.ts";
import type { Call } from "../calls.ts";
import { canWrite, writeVariable } from "../instance-variables.ts";
import { shapesOf } from "../types.ts";
import type { Val } from "../values.ts";
import type { Intrinsics } from "./intrinsic.ts";

/** What each member is given, in order. Null for a call that the builtin must refuse or convert. */
function memberValues(b: Builder, { members, keywordInit }: MemberLayout, { args, keywords }: Call): Val[] | null {
  if (keywords.keys.length === 0) {
    const fits = args.length <= (keywordInit === true ? 0 : members.length);
    return fits ? members.map((_, index) => args[index] ?? b.nil) : null;
  }
  if (args.length > 0 || keywordInit === false || !keywords.keys.every((key) => members.includes(key))) return null;
  return members.map((member) => keywords.values[keywords.keys.findLastIndex((key) => key === member)] ?? b.nil);
}

export function structIntrinsics(): Intrinsics {
  return {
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
