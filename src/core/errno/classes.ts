import { systemConstants } from "../../host/process.ts";
import { newClass } from "../../object/allocation.ts";
import { applyChange } from "../../object/class-change.ts";
import { constantEntry } from "../../object/constant-entry.ts";
import type { RClass } from "../../object/module.ts";
import { classNamed, lateBuiltins, moduleNamed, world } from "../../object/world.ts";
import { core } from "../../vm/library.ts";
import { ERRORS, FOREIGN_ERRORS } from "./table.ts";

// There are over 150 of these classes, so each is made when it is first named.

const namesOf = (row: string): string[] => row.slice(0, row.indexOf(":")).split(" ");

function rowNumbered(number: number): string | undefined {
  return ERRORS.find((row) => row !== "" && errorNumber(namesOf(row)[0]) === number);
}

export function errorNumber(code: string): number {
  return systemConstants("errno")[code] ?? ERRORS.findIndex((row) => row.startsWith(`${code}:`));
}

export function errorCodeOf(number: number): string | undefined {
  const row = rowNumbered(number);
  return row && namesOf(row)[0];
}

export function describeError(code: string): string {
  const row = ERRORS.find((candidate) => namesOf(candidate).includes(code))!;
  return row.slice(row.indexOf(":") + 1);
}

/** Each worker makes its own, so this is not replicated. */
function makeClass(name: string, superclass: string, complete: (target: RClass) => void): RClass {
  const replicator = world.replicator;
  world.replicator = null;
  const target = newClass(classNamed(superclass));
  world.builtins.set(name, target);
  applyChange({ kind: "name", target, name, permanent: true });
  complete(target);
  world.replicator = replicator;
  return target;
}

const errno = core.module("Errno");

function declareError([code, ...aliases]: string[]): void {
  const name = `Errno::${code}`;
  const number = (target: RClass): void =>
    applyChange({ kind: "constant", target, name: "Errno", entry: constantEntry(errorNumber(code)) });
  const create = (): RClass => classNamed(name);
  lateBuiltins.set(name, () => makeClass(name, "SystemCallError", number));
  errno.constant(code, create);
  for (const alias of aliases) {
    lateBuiltins.set(`Errno::${alias}`, create);
    errno.constant(alias, create);
  }
}

declareError(["NOERROR", ...FOREIGN_ERRORS.split(" ")]);
for (const row of ERRORS.slice(1)) if (row !== "") declareError(namesOf(row));

for (const direction of ["WaitReadable", "WaitWritable"]) {
  core.module(`IO::${direction}`);
  for (const code of ["EAGAIN", "EINPROGRESS"]) {
    const name = `IO::${code}${direction}`;
    const include = (target: RClass): void =>
      applyChange({ kind: "include", target, module: moduleNamed(`IO::${direction}`) });
    lateBuiltins.set(name, () => makeClass(name, `Errno::${code}`, include));
    core.class("IO").constant(code + direction, () => classNamed(name));
  }
  core.class("IO").constant(`EWOULDBLOCK${direction}`, () => classNamed(`IO::EAGAIN${direction}`));
}
