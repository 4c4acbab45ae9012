import { notImplementedError } from "../../object/errors.ts";
import { core } from "../../vm/library.ts";
import { unsupportedBodies } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";

/** The body of a method that exists, as in CRuby on a system without the call, but that `respond_to?` denies. */
export function unsupported(name: string): () => never {
  const body = (): never => {
    throw notImplementedError(`${name}() function is unimplemented on this machine`);
  };
  unsupportedBodies.add(body);
  return body;
}

for (const name of ["fork", "syscall"]) core.module("Kernel").moduleFunction(name, [param.rest], unsupported(name));
for (const name of ["fork", "_fork", "daemon"])
  core.module("Process").singletonMethod(name, [param.rest], unsupported(name));
for (const name of ["setsid", "setpgid", "setpgrp"])
  core.module("Process").moduleFunction(name, [param.rest], unsupported(name));
core.class("Dir").singletonMethod("chroot", [param.value], unsupported("chroot"));
for (const name of ["auto_compact", "auto_compact=", "latest_compact_info", "verify_compaction_references"]) {
  core.module("GC").singletonMethod(name, [param.rest], unsupported(name));
}
