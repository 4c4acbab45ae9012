import { systemCall } from "../../core/errno/system-error.ts";
import { systemString } from "../../core/file/path.ts";
import { listAccounts } from "../../host/accounts.ts";
import { processorCount, systemNames } from "../../host/process.ts";
import { runUtility } from "../../host/utility.ts";
import { RArray } from "../../object/array.ts";
import { symbolHash } from "../../object/hash.ts";
import { newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";

defineExtension("etc", (library) => {
  const etc = library.module("Etc");
  etc.moduleFunction("nprocessors", [], processorCount);
  etc.moduleFunction("uname", [], () => {
    const names = systemNames();
    return symbolHash(Object.keys(names).map(symbol), Object.values(names).map(newString));
  });
  // The setting with that name, of the system or of the file that is open as `fd`. Nil if there is no such name.
  etc.singletonMethod("setting", [param.name, param.optional(param.int)], (_, name, fd) => {
    const args = fd === undefined ? [name] : [name, "/dev/stdin"];
    const { status, stdout } = systemCall(() => runUtility("getconf", args, fd));
    return status === 0 ? newString(stdout.trimEnd()) : null;
  });
  etc.singletonMethod("accounts", [param.name], (_, database) => {
    const accounts = listAccounts(database === "group" ? "group" : "passwd");
    return new RArray(accounts.map((fields) => new RArray(fields.map(systemString))));
  });
});
