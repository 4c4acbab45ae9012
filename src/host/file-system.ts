import * as fs from "node:fs";
import { type ByteString, decodeUtf8, encodeUtf8, isAscii } from "../encoding/text.ts";
import { SystemFailure } from "./errors.ts";
import { anchored, guestDirectory } from "./guest.ts";

// The calls behind File and Dir. Paths are bytes, since a file's name need not be valid text.

export type FileStatus = fs.BigIntStats;

export const OPEN_FLAGS = fs.constants;

function asGiven(path: ByteString): string | Buffer {
  return isAscii(path) ? path : Buffer.from(path, "latin1");
}

export function nodePath(path: ByteString): string | Buffer {
  return asGiven(anchored(path));
}

export function statPath(path: ByteString, followLinks: boolean): FileStatus {
  return (followLinks ? fs.statSync : fs.lstatSync)(nodePath(path), { bigint: true });
}

/** Null on any failure. */
export function tryStat(path: ByteString, followLinks: boolean): FileStatus | null {
  try {
    return (followLinks ? fs.statSync : fs.lstatSync)(nodePath(path), { bigint: true, throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** `mode` has the bits 4, 2 and 1 for reading, writing and running. */
export function canAccess(path: ByteString, mode: number): boolean {
  try {
    fs.accessSync(nodePath(path), mode);
    return true;
  } catch {
    return false;
  }
}

export interface DirectoryEntry {
  readonly name: ByteString;
  readonly kind: "directory" | "link" | "other";
}

/** Without `.` and `..`. */
export function listDirectory(path: ByteString): DirectoryEntry[] {
  return fs.readdirSync(nodePath(path), { encoding: "latin1", withFileTypes: true }).map((entry) => ({
    name: entry.name,
    kind: entry.isDirectory() ? "directory" : entry.isSymbolicLink() ? "link" : "other",
  }));
}

export function readLink(path: ByteString): ByteString {
  return fs.readlinkSync(nodePath(path), "latin1");
}

export function resolvePath(path: ByteString): ByteString {
  return fs.realpathSync.native(nodePath(path), "latin1");
}

export function workingDirectory(): ByteString {
  if (guestDirectory !== null) return guestDirectory.path;
  const text = process.cwd();
  return text.includes("\ufffd") ? resolvePath(".") : encodeUtf8(text);
}

export function changeDirectory(path: ByteString): void {
  if (guestDirectory === null) return process.chdir(decodeUtf8(path));
  // This fails just where `chdir` would.
  statPath(path && `${path}/.`, true);
  guestDirectory.path = resolvePath(path);
}

export function makeDirectory(path: ByteString, mode: number): void {
  fs.mkdirSync(nodePath(path), mode & 0o7777);
}

export function removeDirectory(path: ByteString): void {
  fs.rmdirSync(nodePath(path));
}

export function removeFile(path: ByteString): void {
  fs.unlinkSync(nodePath(path));
}

export function rename(from: ByteString, to: ByteString): void {
  fs.renameSync(nodePath(from), nodePath(to));
}

export function link(from: ByteString, to: ByteString): void {
  fs.linkSync(nodePath(from), nodePath(to));
}

export function symlink(from: ByteString, to: ByteString): void {
  fs.symlinkSync(asGiven(from), nodePath(to));
}

/** A path, or the number of an open file. */
type Target = ByteString | number;

export function changeMode(target: Target, mode: number): void {
  if (typeof target === "number") fs.fchmodSync(target, mode & 0o7777);
  else fs.chmodSync(nodePath(target), mode & 0o7777);
}

export function changeOwner(target: Target, user: number, group: number, followLinks: boolean): void {
  if (typeof target === "number") fs.fchownSync(target, user, group);
  else (followLinks ? fs.chownSync : fs.lchownSync)(nodePath(target), user, group);
}

/** Times are seconds. As text, Node takes negative ones at their word. */
export function changeTimes(path: ByteString, accessed: number, modified: number, followLinks: boolean): void {
  (followLinks ? fs.utimesSync : fs.lutimesSync)(nodePath(path), String(accessed), String(modified));
}

export function truncate(target: Target, length: number): void {
  if (length < 0) throw new SystemFailure("EINVAL");
  if (typeof target === "number") return fs.ftruncateSync(target, length);
  const fd = fs.openSync(nodePath(target), fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
  try {
    fs.ftruncateSync(fd, length);
  } finally {
    fs.closeSync(fd);
  }
}

export function synchronize(fd: number): void {
  fs.fsyncSync(fd);
}

/** Gives the previous mask. */
export function fileModeMask(mask?: number): number {
  return mask === undefined ? process.umask() : process.umask(mask & 0o777);
}
