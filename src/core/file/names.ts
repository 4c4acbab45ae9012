import type { ByteString } from "../../encoding/text.ts";
import { errorCode } from "../../host/errors.ts";
import { readLink, resolvePath, tryStat } from "../../host/file-system.ts";
import { RArray } from "../../object/array.ts";
import { argumentError } from "../../object/errors.ts";
import { freeze } from "../../object/instance-variables.ts";
import type { Task } from "../../object/result.ts";
import { RString, asciiString, commonEncoding } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { US_ASCII } from "../../encoding/encoding.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { systemCall } from "../errno/system-error.ts";
import { expandPath } from "./expand.ts";
import { pathParam, systemString, toPath } from "./path.ts";

// The methods of File that work on names.

const file = core.class("File");
const baseParam = param.optional(param.nullable(pathParam));

file.constant("SEPARATOR", () => freeze(asciiString("/")));
file.constant("Separator", () => freeze(asciiString("/")));
file.constant("ALT_SEPARATOR", () => null);
file.constant("PATH_SEPARATOR", () => freeze(asciiString(":")));

/** Where the path ends once the slashes before `end` are dropped. */
function beforeSlashes(path: ByteString, end: number = path.length): number {
  while (end > 0 && path[end - 1] === "/") end--;
  return end;
}

function basename(path: ByteString): ByteString {
  const end = beforeSlashes(path);
  return end === 0 ? path.slice(0, 1) : path.slice(path.lastIndexOf("/", end - 1) + 1, end);
}

function dirname(path: ByteString): ByteString {
  const end = beforeSlashes(path, path.lastIndexOf("/", Math.max(0, beforeSlashes(path) - 1)) + 1);
  return end === 0 ? (path.startsWith("/") ? "/" : ".") : path.slice(0, end).replace(/^\/+/, "/");
}

function extension(name: ByteString): ByteString {
  const dot = name.lastIndexOf(".");
  return dot > 0 && /[^.]/.test(name.slice(0, dot)) ? name.slice(dot) : "";
}

file.singletonMethod("path", [pathParam], (_, path) => path.copy());
file.singletonMethod("extname", [pathParam], (_, path) => path.derive(extension(basename(path.bytes))));
file.singletonMethod("absolute_path?", [pathParam], (_, path) => path.bytes.startsWith("/"));
file.singletonMethod(
  "split",
  [pathParam],
  (_, path) => new RArray([dirname, basename].map((part) => path.derive(part(path.bytes)))),
);

file.singletonMethod("basename", [pathParam, param.optional(param.string)], (_, path, suffix) => {
  const name = basename(path.bytes);
  const ending = suffix?.bytes === ".*" ? extension(name) : (suffix?.bytes ?? "");
  return path.derive(ending !== name && name.endsWith(ending) ? name.slice(0, name.length - ending.length) : name);
});

file.singletonMethod("dirname", [pathParam, param.optional(param.int)], (_, path, levels = 1) => {
  if (levels < 0) throw argumentError(`negative level: ${levels}`);
  let bytes = path.bytes;
  for (let left = Math.min(levels, bytes.length + 1); left > 0; left--) bytes = dirname(bytes);
  return path.derive(bytes);
});

function appendPart(joined: RString, part: RString): void {
  joined.encoding = joined.encoding === US_ASCII ? part.encoding : commonEncoding(joined, part);
  const length = joined.byteLength;
  if (part.bytes.startsWith("/")) joined.splice(beforeSlashes(joined.bytes), length, "");
  else if (length === 0 || joined.byteAt(length - 1) !== 0x2f) joined.appendBytes("/");
  joined.appendBytes(part.bytes);
}

function* flattenParts(parts: Value[]): Task<RString[]> {
  const flat: RString[] = [];
  const stack = [{ list: new RArray(parts), index: 0 }];
  const open = new Set<RArray>();
  for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
    const part = top.list.elements[top.index++] as Value | undefined;
    if (part === undefined) open.delete(stack.pop()!.list);
    else if (part instanceof RString && part.encoding.asciiCompatible && part.bytes.includes("\0"))
      throw argumentError("string contains null byte");
    else if (!(part instanceof RArray)) flat.push(yield* toPath(part));
    else if (part.elements.length === 0) flat.push(asciiString(""));
    else if (open.has(part)) throw argumentError("recursive array");
    else {
      open.add(part);
      stack.push({ list: part, index: 0 });
    }
  }
  return flat;
}

file.singletonMethod("join", [param.rest], function* (_, args) {
  const [first = asciiString(""), ...rest] = yield* flattenParts(args);
  const joined = first.copy();
  for (const part of rest) appendPart(joined, part);
  return joined;
});

function inEncodingOf(path: RString, bytes: ByteString): RString {
  const result = new RString(bytes, path.encoding);
  return path.encoding === US_ASCII && !result.isAscii ? systemString(bytes) : result;
}

for (const name of ["expand_path", "absolute_path"]) {
  file.singletonMethod(name, [pathParam, baseParam], (_, path, base) =>
    inEncodingOf(path, expandPath(path.bytes, base?.bytes ?? null, name === "expand_path")),
  );
}

function under(base: RString | null | undefined, { bytes }: RString): ByteString {
  return base && !bytes.startsWith("/") ? `${base.bytes}/${bytes}` : bytes || ".";
}

/** Like `resolvePath`, but the last part need not exist. */
function resolveDirectory(path: ByteString): ByteString {
  try {
    return resolvePath(path);
  } catch (thrown) {
    if (errorCode(thrown) !== "ENOENT") throw thrown;
    const directory = resolvePath(dirname(path));
    if (!tryStat(path, false)?.isSymbolicLink()) return expandPath(basename(path), directory, false);
    return resolveDirectory(expandPath(readLink(path), directory, false));
  }
}

for (const [name, resolve] of [
  ["realpath", resolvePath],
  ["realdirpath", resolveDirectory],
] as const) {
  file.singletonMethod(name, [pathParam, baseParam], (_, path, base) => {
    const whole = under(base, path);
    return inEncodingOf(
      path,
      systemCall(() => resolve(whole), whole, "rb_realpath_internal"),
    );
  });
}
