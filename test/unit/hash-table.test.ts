import { expect, test } from "vitest";
import { createCoreClasses } from "../../src/object/bootstrap.ts";
import { RHash } from "../../src/object/hash.ts";
import { newString } from "../../src/object/string.ts";
import { symbol } from "../../src/object/symbol.ts";
import type { Value } from "../../src/object/value.ts";

createCoreClasses();

test.each([4, 12, 600])("a table with %i possible keys, and its copies, behave as Maps do", (keyCount) => {
  let state = keyCount;
  const below = (bound: number): number => (state = (state * 48_271) % 2_147_483_647) % bound;
  const keyOf = (id: number): Value => [id * 2 ** 31, symbol(`key${id}`), id, newString(`key${id}`)][id % 4];
  const tables = [{ table: new RHash(), model: new Map<number, number>() }];

  for (let step = 0; step < 20_000; step++) {
    const { table, model } = tables[below(tables.length)];
    const id = below(keyCount);
    expect(table.get(keyOf(id))).toBe(model.get(id));
    // Growing and shrinking take turns, to cross every change of layout in both directions.
    if (below(10) < (step % 8000 < 4000 ? 8 : 0)) {
      table.set(keyOf(id), step);
      model.set(id, step);
    } else {
      table.delete(keyOf(id));
      model.delete(id);
    }
    if (below(300) > 0) continue;
    expect(table.values()).toEqual([...model.values()]);
    tables[below(Math.min(tables.length + 1, 2))] = { table: table.copy(), model: new Map(model) };
  }
});
