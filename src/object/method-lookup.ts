import { Assumption } from "./assumption.ts";
import type { MethodEntry, Visibility } from "./method-entry.ts";
import type { RClass, RModule } from "./module.ts";

/** What a name means in a class. It holds until any ancestor changes that name, so `super` relies on it too. */
export class Lookup extends Assumption {
  readonly method: MethodEntry | null;

  constructor(name: string, method: MethodEntry | null) {
    super(name);
    this.method = method;
  }
}

export function lookup(klass: RClass, name: string): Lookup {
  let found = klass.lookups.get(name);
  if (found === undefined) klass.lookups.set(name, (found = new Lookup(name, searchMethod(klass.ancestors, name))));
  return found;
}

/** The uncached search, which also serves modules. */
export function searchMethod(ancestors: readonly RModule[], name: string, start: number = 0): MethodEntry | null {
  let visibility: Visibility | null = null;
  for (let index = start; index < ancestors.length; index++) {
    const module = ancestors[index];
    const row = module.methods.get(name);
    if (row === undefined) continue;
    if (row.body === "undefined") return null;
    if (row.body === "inherited") {
      visibility ??= row.visibility;
      continue;
    }
    let occurrence = 0;
    for (let earlier = 0; earlier < index; earlier++) if (ancestors[earlier] === module) occurrence++;
    const method = occurrence === 0 ? row : { ...row, body: row.body.rebound(module, occurrence) };
    return visibility === null ? method : { ...method, visibility };
  }
  return null;
}

/** The method after the one that `owner` defines. A module can be among the ancestors more than once. */
export function searchSuperMethod(
  klass: RModule,
  owner: RModule,
  name: string,
  occurrence: number,
): MethodEntry | null {
  const ancestors = klass.ancestors;
  let index = ancestors.indexOf(owner);
  for (let skipped = 0; skipped < occurrence; skipped++) index = ancestors.indexOf(owner, index + 1);
  // A module's method that was bound to an unrelated object goes on to that object's own.
  return searchMethod(ancestors, name, index + 1);
}
