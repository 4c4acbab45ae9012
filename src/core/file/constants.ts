import { OPEN_FLAGS } from "../../host/file-system.ts";
import { freeze } from "../../object/instance-variables.ts";
import { asciiString } from "../../object/string.ts";
import { core } from "../../vm/library.ts";
import { MATCH } from "./pattern.ts";

export const LOCKS = { SH: 1, EX: 2, NB: 4, UN: 8 };

const constants = core.module("File::Constants");

for (const name of "RDONLY WRONLY RDWR APPEND CREAT EXCL NONBLOCK TRUNC NOCTTY SYNC DSYNC NOFOLLOW DIRECT NOATIME".split(
  " ",
)) {
  const flag = (OPEN_FLAGS as Record<string, unknown>)[`O_${name}`];
  if (typeof flag === "number") constants.constant(name, () => flag);
}

for (const name of ["BINARY", "SHARE_DELETE", "FNM_SYSCASE", "FNM_SHORTNAME"]) constants.constant(name, () => 0);
for (const [name, value] of Object.entries(LOCKS)) constants.constant(`LOCK_${name}`, () => value);
for (const [name, value] of Object.entries(MATCH)) constants.constant(`FNM_${name}`, () => value);
constants.constant("RSYNC", () => OPEN_FLAGS.O_SYNC);
constants.constant("TMPFILE", () => 0o20000000 | OPEN_FLAGS.O_DIRECTORY);
constants.constant("NULL", () => freeze(asciiString("/dev/null")));
