import { encodingAt } from "../../encoding/encoding.ts";
import { RHash } from "../../object/hash.ts";
import { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";

export type KeyRecord = string | [encoding: number, bytes: string];

/** The keys that many Hashes in messages have. */
export class Layout {
  readonly records: readonly KeyRecord[];
  readonly template: RHash = new RHash();
  readonly keys: readonly Value[];
  readonly hasStrings: boolean;

  /** The sender's own keys are the quickest to compare with those of its next Hash. */
  constructor(records: readonly KeyRecord[], keys?: readonly Value[]) {
    for (const key of records) {
      this.template.set(typeof key === "string" ? symbol(key) : new RString(key[1], encodingAt(key[0])), null);
    }
    this.records = records;
    this.keys = keys ?? this.template.keys();
    this.hasStrings = records.some((key) => typeof key !== "string");
  }
}
