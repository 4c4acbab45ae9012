import type { CompileOptions } from "../../compiler/compile.ts";
import { DEFAULT_PASSES, NO_PASSES, type Passes } from "../../compiler/passes/index.ts";
import { typeName } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import { RHash, symbolHash } from "../../object/hash.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { compileDefaults } from "../loading/compile.ts";

type Switches = Pick<CompileOptions, "passes" | "frozenStringLiteral">;

const PASS_NAMES = Object.keys(DEFAULT_PASSES) as (keyof Passes)[];

/** What `compile_option` gives. */
export function currentOptions(): RHash {
  const { passes = DEFAULT_PASSES, frozenStringLiteral = null } = compileDefaults();
  const values = [...PASS_NAMES.map((name) => passes[name]), frozenStringLiteral];
  return symbolHash([...PASS_NAMES, "frozen_string_literal"].map(symbol), values);
}

/** True is every pass, false is none, and a Hash changes those that it names. */
export function switchesFrom(given: Value | undefined): Switches {
  const { passes = DEFAULT_PASSES, frozenStringLiteral } = compileDefaults();
  if (given === undefined || given === null) return { passes, frozenStringLiteral };
  if (typeof given === "boolean") {
    return { passes: given ? { ...DEFAULT_PASSES, instructions_unification: true } : NO_PASSES, frozenStringLiteral };
  }
  if (!(given instanceof RHash)) throw typeError(`must be hash or true/false, not ${typeName(given)}`);
  const chosen = (name: string): boolean | undefined => {
    const value = given.getSymbol(symbol(name));
    return typeof value === "boolean" ? value : undefined;
  };
  return {
    passes: Object.fromEntries(PASS_NAMES.map((name) => [name, chosen(name) ?? passes[name]])) as unknown as Passes,
    frozenStringLiteral: chosen("frozen_string_literal") ?? frozenStringLiteral,
  };
}
