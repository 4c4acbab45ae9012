import { RHash } from "../../object/hash.ts";
import { type Task, settle } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { toHash } from "../../vm/conversion.ts";
import { storeAll, storePairs } from "../../vm/hash-keys.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";

// How compiled code adds to a Hash literal that it is building.

primitives.method("core#hash_merge_ptr", [param.hash, param.rest], (_core, hash, pairs) => storePairs(hash, pairs));

primitives.method("core#hash_merge_kwd", [param.hash, param.value], (_core, hash, splatted) => {
  if (splatted === null) return hash;
  return splatted instanceof RHash ? storeAll(hash, splatted) : convertAndStore(hash, splatted);
});

function* convertAndStore(hash: RHash, splatted: Value): Task {
  return yield* settle(storeAll(hash, yield* toHash(splatted)));
}
