import { systemString } from "../../core/file/path.ts";
import { listAccounts } from "../../host/accounts.ts";
import { processorCount, systemNames } from "../../host/process.ts";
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
  etc.singletonMethod("accounts", [param.name], (_, database) => {
    const accounts = listAccounts(database === "group" ? "group" : "passwd");
    return new RArray(accounts.map((fields) => new RArray(fields.map(systemString))));
  });
});
