import { US_ASCII } from "../../encoding/encoding.ts";
import * as host from "../../host/file-system.ts";
import { RArray } from "../../object/array.ts";
import { argumentError } from "../../object/errors.ts";
import { RString } from "../../object/string.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { send } from "../../vm/call.ts";
import { classNamed } from "../../object/world.ts";
import { vm } from "../../vm/state.ts";
import { systemCall } from "../errno/system-error.ts";
import { offload } from "../fiber/offload.ts";
import { homeOf } from "../file/expand.ts";
import { pathParam, systemString, toPath } from "../file/path.ts";
import { glob } from "./glob.ts";

const dir = core.class("Dir", { includes: ["Enumerable"] });

dir.singletonMethod(["pwd", "getwd"], [], () => systemString(systemCall(host.workingDirectory, "getcwd")));
dir.singletonMethod("home", [param.optional(param.nullable(param.string))], (_, user) =>
  systemString(homeOf(user?.bytes ?? "")),
);
dir.singletonMethod("exist?", [param.value], (_, path) => send(classNamed("File"), "directory?", path));

dir.singletonMethod("mkdir", [pathParam, param.optional(param.int)], (_, { bytes }, mode = 0o777) => {
  systemCall(() => host.makeDirectory(bytes, mode), bytes, "dir_s_mkdir");
  return 0;
});

dir.singletonMethod(["rmdir", "delete", "unlink"], [pathParam], (_, { bytes }) => {
  systemCall(() => host.removeDirectory(bytes), bytes, "dir_s_rmdir");
  return 0;
});

primitives.method("directory_change", [pathParam], (_, path) => {
  // Node lets only its main thread do this.
  if (vm.isolation !== null) return vm.isolation.askMain("chdir", path);
  const { bytes } = path;
  systemCall(() => host.changeDirectory(bytes), bytes, "dir_chdir0");
  return 0;
});

primitives.method("directory_names", [pathParam], (_, { bytes }) => {
  const entries = systemCall(() => host.listDirectory(bytes), bytes, "dir_initialize");
  return new RArray([".", "..", ...entries.map(({ name }) => name)].map(systemString));
});

primitives.method("glob", [param.value, pathParam, param.int], function* (_, given, base, flags) {
  if (given instanceof RString && given.encoding.asciiCompatible && given.bytes.includes("\0")) {
    throw argumentError("nul-separated glob pattern is deprecated");
  }
  const { bytes, encoding } = yield* toPath(given);
  const paths = yield* offload(() => glob(bytes, base.bytes, flags));
  return new RArray(paths.map((path) => (encoding === US_ASCII ? systemString(path) : new RString(path, encoding))));
});
