import { type ByteString, decodeUtf8 } from "../../encoding/text.ts";
import { makeFifos } from "../../host/descriptor/fifo.ts";
import { tryLock } from "../../host/descriptor/lock.ts";
import * as host from "../../host/file-system.ts";
import { isKindOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import type { RFloat } from "../../object/float.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { wait } from "../../scheduler/wait.ts";
import { send } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { vm } from "../../vm/state.ts";
import { systemCall, systemError } from "../errno/system-error.ts";
import { type RIO, onDescriptor } from "../io/io.ts";
import { checkWritable, flush } from "../io/output.ts";
import { exactToDouble } from "../rational/exact.ts";
import { isTime, secondsOf } from "../time/value.ts";
import { LOCKS } from "./constants.ts";
import { pathParam, systemString, toPath } from "./path.ts";

// The methods of File that change the file system.

const LOCK_RETRY_MS = 50;
const file = core.class<RIO>("File");
const idParam = param.nullable(param.int);

/** Gives how many there were. */
function* forEachPath(given: Value[], action: (path: ByteString) => void): Task<number> {
  const paths: ByteString[] = [];
  for (const path of given) paths.push((yield* toPath(path)).bytes);
  for (const path of paths) systemCall(() => action(path), path, "apply2files");
  return paths.length;
}

function* toSeconds(time: Value): Task<number> {
  if (time === null) return Date.now() / 1000;
  if (isTime(time)) return exactToDouble(secondsOf(time));
  if (isKindOf(time, classes.Numeric)) return ((yield send(time, "to_f")) as RFloat).value;
  throw typeError(`can't convert ${className(time)} into time`);
}

file.singletonMethod(["unlink", "delete"], [param.rest], (_, paths) => forEachPath(paths, host.removeFile));
file.singletonMethod("chmod", [param.int, param.rest], (_, mode, paths) =>
  forEachPath(paths, (path) => host.changeMode(path, mode)),
);

file.singletonMethod("lchmod", [param.int, param.rest], (_, mode, paths) =>
  forEachPath(paths, (path) => {
    if (host.statPath(path, false).isSymbolicLink()) throw systemError("EOPNOTSUPP", path, "apply2files");
    host.changeMode(path, mode);
  }),
);

for (const prefix of ["", "l"]) {
  file.singletonMethod(`${prefix}chown`, [idParam, idParam, param.rest], (_, user, group, paths) =>
    forEachPath(paths, (path) => host.changeOwner(path, user ?? -1, group ?? -1, prefix === "")),
  );
  file.singletonMethod(`${prefix}utime`, [param.value, param.value, param.rest], function* (_, atime, mtime, paths) {
    const [accessed, modified] = [yield* toSeconds(atime), yield* toSeconds(mtime)];
    return yield* forEachPath(paths, (path) => host.changeTimes(path, accessed, modified, prefix === ""));
  });
}

for (const [name, action] of [
  ["rename", host.rename],
  ["link", host.link],
  ["symlink", host.symlink],
] as const) {
  file.singletonMethod(name, [pathParam, pathParam], (_, { bytes: from }, { bytes: to }) => {
    const existsAlready = name !== "rename" && host.tryStat(to, false) !== null;
    systemCall(
      () => action(from, to),
      existsAlready ? to : `(${from}, ${to})`,
      existsAlready ? "syserr_fail2_in" : `rb_file_s_${name}`,
    );
    return 0;
  });
}

file.singletonMethod("readlink", [pathParam], (_, { bytes }) =>
  systemString(systemCall(() => host.readLink(bytes), bytes, "rb_readlink")),
);
file.singletonMethod("umask", [param.optional(param.int)], (_, mask) =>
  vm.isolation === null || mask === undefined
    ? systemCall(() => host.fileModeMask(mask))
    : vm.isolation.askMain("umask", mask),
);

file.singletonMethod("truncate", [pathParam, param.long], (_, { bytes }, length) => {
  systemCall(() => host.truncate(bytes, length), bytes, "rb_file_s_truncate");
  return 0;
});

file.singletonMethod("mkfifo", [pathParam, param.optional(param.int)], (_, { bytes }, mode = 0o666) => {
  systemCall(() => makeFifos([decodeUtf8(bytes)], mode & 0o777 & ~host.fileModeMask()), bytes, "rb_file_s_mkfifo");
  return 0;
});

file.method("chmod", [param.int], (self, mode) => {
  onDescriptor(self, "rb_file_chmod", ({ fd }) => host.changeMode(fd, mode));
  return 0;
});

file.method("chown", [idParam, idParam], (self, user, group) => {
  onDescriptor(self, "rb_file_chown", ({ fd }) => host.changeOwner(fd, user ?? -1, group ?? -1, true));
  return 0;
});

file.method("truncate", [param.long], function* (self, length) {
  yield* flush(checkWritable(self));
  onDescriptor(self, "rb_file_truncate", ({ fd }) => host.truncate(fd, length));
  return 0;
});

file.method("flock", [param.int], function* (self, operation) {
  const kind = (["SH", "EX", "UN"] as const).find((name) => LOCKS[name] === (operation & ~LOCKS.NB));
  if (kind === undefined) throw systemError("EINVAL", self.path?.bytes, "rb_file_flock");
  yield* flush(self);
  while (!onDescriptor(self, "rb_file_flock", ({ fd }) => tryLock(fd, kind))) {
    if ((operation & LOCKS.NB) !== 0) return false;
    yield* wait("io", () => {}, LOCK_RETRY_MS);
  }
  return 0;
});
