import { type FileStatus, canAccess, statPath, tryStat } from "../../host/file-system.ts";
import { getIdentity, supplementaryGroups } from "../../host/process.ts";
import { instanceShapeOf } from "../../object/allocation.ts";
import { RBasic } from "../../object/basic.ts";
import { className } from "../../object/describe.ts";
import { notImplementedError, typeError } from "../../object/errors.ts";
import { normalize } from "../../object/integer.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { RString, asciiString, newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { declarePortable } from "../../ractor/transfer/portable.ts";
import { send } from "../../vm/call.ts";
import { inspect } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { systemCall } from "../errno/system-error.ts";
import { type RIO, descriptorOf, onDescriptor, tryIO } from "../io/io.ts";
import { flush } from "../io/output.ts";
import { pathParam, toPath } from "./path.ts";

// File::Stat, and the methods of File and FileTest that ask the same questions about a path.

class RStat extends RBasic {
  known: FileStatus | null = null;

  get status(): FileStatus {
    if (this.known === null) throw typeError("uninitialized File::Stat");
    return this.known;
  }
}

declarePortable(RStat, {
  kind: "plain",
  facts: ({ known }) =>
    Object.entries(known ?? {}).flatMap(([name, field]) => (typeof field === "bigint" ? [`${name}=${field}`] : [])),
  create(facts, shape) {
    const object = new RStat(shape);
    const fields = facts.map((fact) => (fact as string).split("=")).map(([name, digits]) => [name, BigInt(digits)]);
    // Node makes a status only from a file.
    if (facts.length > 0) object.known = Object.assign(statPath("/", true), Object.fromEntries(fields)) as FileStatus;
    return object;
  },
});

const stat = core.class<RStat>("File::Stat", { includes: ["Comparable"], allocate: (shape) => new RStat(shape) });
const file = core.class<RIO>("File");
const fileTest = core.module("FileTest");

function statObject(status: FileStatus): RStat {
  const object = new RStat(instanceShapeOf(classNamed("File::Stat")));
  object.known = status;
  return object;
}

function statOf({ bytes }: RString, followLinks: boolean, method: string): FileStatus {
  return systemCall(() => statPath(bytes, followLinks), bytes, `rb_file_s_${method}`);
}

function statOfOpen(io: RIO): FileStatus {
  return onDescriptor(io, "rb_io_stat", (descriptor) => descriptor.stat());
}

/** Of a path or an open IO. */
function* statOfEither(subject: Value, method: string | null): Task<FileStatus | null> {
  const io = subject instanceof RString ? null : yield* tryIO(subject);
  if (io !== null) return statOfOpen(io);
  const path = yield* toPath(subject);
  return method === null ? tryStat(path.bytes, true) : statOf(path, true, method);
}

const hasBits = (status: FileStatus, bits: number): boolean => (Number(status.mode) & bits) !== 0;
const permissionsIf =
  (bits: number) =>
  (status: FileStatus): Value =>
    hasBits(status, bits) ? Number(status.mode) & 0o777 : null;
const isInGroup = ({ gid }: FileStatus): boolean =>
  [getIdentity("egid"), ...supplementaryGroups()].includes(Number(gid));

const QUESTIONS: Readonly<Record<string, (status: FileStatus) => Value>> = {
  "file?": (status) => status.isFile(),
  "directory?": (status) => status.isDirectory(),
  "pipe?": (status) => status.isFIFO(),
  "socket?": (status) => status.isSocket(),
  "blockdev?": (status) => status.isBlockDevice(),
  "chardev?": (status) => status.isCharacterDevice(),
  "zero?": (status) => status.size === 0n,
  "size?": (status) => Number(status.size) || null,
  "owned?": (status) => Number(status.uid) === getIdentity("euid"),
  "grpowned?": isInGroup,
  "setuid?": (status) => hasBits(status, 0o4000),
  "setgid?": (status) => hasBits(status, 0o2000),
  "sticky?": (status) => hasBits(status, 0o1000),
  "world_readable?": permissionsIf(0o4),
  "world_writable?": permissionsIf(0o2),
};

function declareTest<const P extends readonly param.Parameter<unknown>[]>(
  names: string | readonly string[],
  parameters: P,
  body: (self: Value, ...args: param.ArgumentsOf<P>) => Outcome,
): void {
  file.singletonMethod(names, parameters, body);
  fileTest.moduleFunction(names, parameters, body);
}

for (const [name, answer] of Object.entries(QUESTIONS)) {
  stat.method(name, [], (self) => answer(self.status));
  declareTest(name === "zero?" ? [name, "empty?"] : name, [param.value], function* (_, subject) {
    const status = yield* statOfEither(subject, null);
    return status !== null ? answer(status) : /^(size|world)/.test(name) ? null : false;
  });
}

function isAllowed(status: FileStatus, bit: number, user: number): boolean {
  if (user === 0) return bit !== 1 || hasBits(status, 0o111);
  return hasBits(status, Number(status.uid) === user ? bit << 6 : isInGroup(status) ? bit << 3 : bit);
}

for (const [name, bit] of [
  ["readable", 4],
  ["writable", 2],
  ["executable", 1],
] as const) {
  for (const [suffix, identity] of [
    ["?", "euid"],
    ["_real?", "uid"],
  ] as const) {
    stat.method(name + suffix, [], (self) => isAllowed(self.status, bit, getIdentity(identity)));
    declareTest(name + suffix, [pathParam], (_, path) => canAccess(path.bytes, bit));
  }
}

declareTest("symlink?", [pathParam], (_, path) => tryStat(path.bytes, false)?.isSymbolicLink() ?? false);

declareTest("exist?", [param.value], function* (_, subject) {
  return (yield* statOfEither(subject, null)) !== null;
});

declareTest("size", [param.value], function* (_, subject) {
  return Number((yield* statOfEither(subject, "size"))!.size);
});

declareTest("identical?", [param.value, param.value], function* (_, first, second) {
  const [left, right] = [yield* statOfEither(first, null), yield* statOfEither(second, null)];
  return left !== null && right !== null && left.dev === right.dev && left.ino === right.ino;
});

const KINDS: Readonly<Record<number, string | undefined>> = {
  1: "fifo",
  2: "characterSpecial",
  4: "directory",
  6: "blockSpecial",
  8: "file",
  10: "link",
  12: "socket",
};

const kindOf = (status: FileStatus): RString => asciiString(KINDS[Number(status.mode) >> 12] ?? "unknown");

stat.method("ftype", [], (self) => kindOf(self.status));
stat.method("symlink?", [], (self) => self.status.isSymbolicLink());
file.singletonMethod("ftype", [pathParam], (_, path) => kindOf(statOf(path, false, "ftype")));

const NUMBERS = ["dev", "ino", "mode", "nlink", "uid", "gid", "rdev", "size", "blksize", "blocks"] as const;
const TIMES = ["atime", "mtime", "ctime", "birthtime"] as const;

for (const name of NUMBERS) stat.method(name, [], (self) => normalize(self.status[name]));

for (const name of ["dev", "rdev"] as const) {
  stat.method(`${name}_major`, [], ({ status }) =>
    Number(((status[name] >> 8n) & 0xfffn) | ((status[name] >> 32n) & 0xfffff000n)),
  );
  stat.method(`${name}_minor`, [], ({ status }) =>
    Number((status[name] & 0xffn) | ((status[name] >> 12n) & 0xffffff00n)),
  );
}

function* timeOf(status: FileStatus, name: (typeof TIMES)[number]): Task {
  const nanoseconds = status[`${name}Ns`];
  if (name === "birthtime" && nanoseconds === 0n)
    throw notImplementedError("birthtime is unimplemented on this filesystem");
  const [seconds, fraction] = [nanoseconds / 1_000_000_000n, nanoseconds % 1_000_000_000n].map(Number);
  return yield send(classNamed("Time"), "at", seconds, fraction, symbol("nanosecond"));
}

for (const name of TIMES) {
  stat.method(name, [], (self) => timeOf(self.status, name));
  file.method(name, [], (self) => timeOf(statOfOpen(self), name));
  file.singletonMethod(name, [param.value], function* (_, subject) {
    return yield* timeOf((yield* statOfEither(subject, name))!, name);
  });
}

stat.method("initialize", [pathParam], (self, { bytes }) => {
  self.known = systemCall(() => statPath(bytes, true), bytes, "rb_stat_init");
  return null;
});

stat.method("initialize_copy", [param.value], (self, original) => {
  self.known = (original as RStat).known;
  return self;
});

stat.method("<=>", [param.value], (self, other) =>
  other instanceof RStat ? Math.sign(Number(self.status.mtimeNs - other.status.mtimeNs)) : null,
);

stat.method("inspect", [], function* (self) {
  if (self.known === null) return newString(`#<${className(self)}: uninitialized>`);
  const fields: string[] = [];
  for (const name of NUMBERS) {
    const number = self.known[name];
    fields.push(
      `${name}=${name.endsWith("dev") ? `0x${number.toString(16)}` : name === "mode" ? `0${number.toString(8)}` : number}`,
    );
  }
  for (const name of TIMES.slice(0, 3))
    fields.push(`${name}=${(yield* inspect(yield* timeOf(self.known, name))).text}`);
  return newString(`#<${className(self)} ${fields.join(", ")}>`);
});

file.singletonMethod("stat", [pathParam], (_, path) => statObject(statOf(path, true, "stat")));
file.singletonMethod("lstat", [pathParam], (_, path) => statObject(statOf(path, false, "lstat")));
core.class<RIO>("IO").method("stat", [], (self) => statObject(statOfOpen(self)));

file.method("lstat", [], (self) => {
  descriptorOf(self);
  return self.path && statObject(statOf(self.path, false, "lstat"));
});

file.method("size", [], function* (self) {
  yield* flush(self);
  return Number(statOfOpen(self).size);
});
