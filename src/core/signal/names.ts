import { systemConstants } from "../../host/process.ts";
import { className } from "../../object/describe.ts";
import { argumentError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { tryString } from "../../vm/conversion.ts";

export const HIGHEST_SIGNAL = 64;

let table: Map<string, number> | undefined;

/** By name without `SIG`. The first name of a number is its usual one. */
export function signalTable(): ReadonlyMap<string, number> {
  if (table === undefined) {
    const numbers = systemConstants("signals");
    table = new Map([["EXIT", 0], ...Object.keys(numbers).map((name) => [name.slice(3), numbers[name]!] as const)]);
    table.delete("STKFLT");
    table.set("CLD", numbers.SIGCHLD!);
  }
  return table;
}

export function signalName(number: number): string | undefined {
  for (const [name, candidate] of signalTable()) if (candidate === number) return name;
  return undefined;
}

/** The text of a signal given as a Symbol or String. */
export function* signalText(given: Value): Task<string> {
  const text = given instanceof RSymbol ? given.name : (yield* tryString(given))?.text;
  if (text === undefined) throw argumentError(`bad signal type ${className(given)}`);
  if (text.includes("\0")) throw argumentError("signal name with null byte");
  return text;
}

export function signalNamed(text: string): number {
  if (text.startsWith("-")) throw argumentError(`negative signal name: ${text}`);
  const name = text.replace(/^SIG/, "");
  const number = signalTable().get(name);
  if (number === undefined) throw argumentError(`unsupported signal 'SIG${name}'`);
  return number;
}
