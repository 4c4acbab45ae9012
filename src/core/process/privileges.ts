import { findAccount } from "../../host/accounts.ts";
import * as host from "../../host/process.ts";
import { RArray } from "../../object/array.ts";
import { argumentError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { toInt } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";
import { systemCall } from "../errno/system-error.ts";
import { unsupported } from "../kernel/unsupported.ts";

// The users and groups that the process acts as.

const processModule = core.module("Process");
const system = core.module("Process::Sys");

function* toId(kind: "uid" | "gid", given: Value): Task<number> {
  if (!(given instanceof RString)) return yield* toInt(given);
  const account = findAccount(kind === "uid" ? "passwd" : "group", given.bytes);
  if (account === undefined) throw argumentError(`can't find ${kind === "uid" ? "user" : "group"} for ${given.text}`);
  return Number(account[2]);
}

for (const kind of ["uid", "gid"] as const) {
  const module = core.module(`Process::${kind.toUpperCase()}`);
  for (const identity of [kind, `e${kind}`] as const) {
    const get = (): number => host.getIdentity(identity);
    function* set(_self: Value, given: Value): Task {
      const id = yield* toId(kind, given);
      systemCall(() => host.setIdentity(identity, id));
      return given;
    }
    processModule.moduleFunction(identity, [], get);
    processModule.moduleFunction(`${identity}=`, [param.value], set);
    system.moduleFunction(`get${identity}`, [], get);
    system.moduleFunction(`set${identity}`, [param.value], function* (self, given) {
      yield* set(self, given);
      return null;
    });
    module.moduleFunction(identity === kind ? "rid" : "eid", [], get);
    module.moduleFunction(identity === kind ? "change_privilege" : "grant_privilege", [param.value], set);
    if (identity !== kind) module.singletonMethod("eid=", [param.value], set);
  }
  module.moduleFunction("from_name", [param.value], (_, name) => toId(kind, name));
  module.moduleFunction("re_exchangeable?", [], () => false);
  module.moduleFunction("sid_available?", [], () => true);
  for (const name of ["re_exchange", "switch"]) module.moduleFunction(name, [param.rest], unsupported(name));
  for (const name of [`setr${kind}`, `setre${kind}`, `setres${kind}`]) {
    system.moduleFunction(name, [param.rest], unsupported(name));
  }
}

system.moduleFunction("issetugid", [], unsupported("issetugid"));

const MAX_GROUPS = 65536;
const groupLimit = perVM(() => ({ count: MAX_GROUPS }));

processModule.moduleFunction("groups", [], () => new RArray(host.supplementaryGroups()));
processModule.moduleFunction("maxgroups", [], () => groupLimit().count);

processModule.moduleFunction("maxgroups=", [param.int], (_, count) => {
  if (count <= 0) throw argumentError(`maxgroups ${count} should be positive`);
  return (groupLimit().count = Math.min(count, MAX_GROUPS));
});

processModule.moduleFunction("groups=", [param.array], function* (_, { elements }) {
  if (elements.length > groupLimit().count) throw argumentError(`too many groups, ${groupLimit().count} max`);
  const ids: number[] = [];
  for (const group of elements.slice()) ids.push(yield* toId("gid", group));
  systemCall(() => host.setSupplementaryGroups(ids));
  return new RArray(host.supplementaryGroups());
});

processModule.moduleFunction("initgroups", [param.string, param.value], function* (_, user, group) {
  const id = yield* toId("gid", group);
  systemCall(() => host.initializeGroups(user.text, id));
  return new RArray(host.supplementaryGroups());
});
