import type { InstructionOf } from "../bytecode/instruction.ts";
import { classOf, isKindOf, methodOf } from "../object/class-of.ts";
import { RModule } from "../object/module.ts";
import type { RMatchData } from "../object/regexp.ts";
import type { Task } from "../object/result.ts";
import { symbol } from "../object/symbol.ts";
import { type Value, isTruthy } from "../object/value.ts";
import { classes } from "../object/world.ts";
import { send } from "./call.ts";
import { classVariableBase, classVariableHolders } from "./class-variables.ts";
import { findConstant, lexicalTables, scopedTables } from "./constants.ts";
import { checkSend } from "./conversion.ts";
import { superMethod } from "./dispatch.ts";
import { type Env, cellOf, homeOf, methodContextOf } from "./env.ts";
import { vm } from "./state.ts";

/** The `defined` instruction. */
export function* isDefined({ kind, name }: InstructionOf<"defined">, operand: Value, env: Env): Task<boolean> {
  switch (kind) {
    case "gvar": {
      const variable = vm.globals.get(name)?.variable;
      return variable !== undefined && (variable.value !== undefined || variable.accessor !== null);
    }
    case "cvar":
      return classVariableHolders(classVariableBase(env.code.scope) ?? classes.Object, name).length > 0;
    case "const":
      return findConstant(lexicalTables(env.code.scope), name) !== null;
    case "const_from":
      return operand instanceof RModule && findConstant(scopedTables(operand), name)?.entry.isPrivate === false;
    case "func":
    case "method": {
      const method = methodOf(operand, name);
      if (method === null) return yield* respondsToMissing(operand, name, kind === "func");
      if (kind === "func" || method.visibility === "public") return true;
      return method.visibility === "protected" && isKindOf(env.self, method.owner);
    }
    case "yield":
      return homeOf(env).block !== null;
    case "zsuper": {
      const context = methodContextOf(env);
      if (context === null) return false;
      return (
        superMethod(classOf(env.self), context) !== null || (yield* respondsToMissing(env.self, context.name, true))
      );
    }
    case "ref":
      return (yield matchPart(cellOf(env).lastMatch, /^\d/.test(name) ? Number(name) : name)) !== null;
  }
}

function* respondsToMissing(receiver: Value, name: string, includePrivate: boolean): Task<boolean> {
  return isTruthy((yield* checkSend(receiver, "respond_to_missing?", symbol(name), includePrivate)) ?? null);
}

/** `$1`, `$&` and their kin. */
export function matchPart(match: Value, part: number | string): ReturnType<typeof send> {
  if (match === null) return null;
  return typeof part === "number"
    ? (match as RMatchData).group(part)
    : send(vm.core, "core#match_part", match, symbol(part));
}
