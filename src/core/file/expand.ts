import type { ByteString } from "../../encoding/text.ts";
import { findAccount } from "../../host/accounts.ts";
import { getVariable } from "../../host/environment.ts";
import { workingDirectory } from "../../host/file-system.ts";
import { getIdentity } from "../../host/process.ts";
import { argumentError } from "../../object/errors.ts";
import { systemCall } from "../errno/system-error.ts";

/** The running user's, when `user` is empty. */
export function homeOf(user: ByteString): ByteString {
  const home =
    user === ""
      ? (getVariable("HOME") ?? findAccount("passwd", getIdentity("uid"))?.[5])
      : findAccount("passwd", user)?.[5];
  if (home !== undefined) return home;
  throw argumentError(user === "" ? "couldn't find HOME environment -- expanding '~'" : `user ${user} doesn't exist`);
}

function withoutTilde(path: ByteString): ByteString {
  const [prefix, user] = /^~([^/]*)/.exec(path)!;
  const home = homeOf(user);
  if (!home.startsWith("/")) throw argumentError(user === "" ? "non-absolute home" : `non-absolute home of ${user}`);
  return home + path.slice(prefix.length);
}

/** An absolute path with no `.` or `..`. It is relative to the working directory when `base` is null. */
export function expandPath(path: ByteString, base: ByteString | null, expandsTilde: boolean): ByteString {
  if (expandsTilde && path.startsWith("~")) path = withoutTilde(path).replace(/^\/+/, "/");
  if (!path.startsWith("/")) {
    const directory = base === null ? systemCall(workingDirectory, "getcwd") : expandPath(base, null, expandsTilde);
    path = directory.endsWith("/") ? directory + path : `${directory}/${path}`;
  }
  const parts: ByteString[] = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return /^\/+/.exec(path)![0] + parts.join("/");
}
