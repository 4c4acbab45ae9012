import { FCNTL } from "../../core/io/control.ts";
import { ACCESS_MODE } from "../../core/io/mode.ts";
import { OPEN_FLAGS } from "../../host/file-system.ts";
import { defineExtension } from "../../vm/library.ts";

defineExtension("fcntl", (library) => {
  const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_NOCTTY, O_TRUNC, O_APPEND, O_NONBLOCK } = OPEN_FLAGS;
  const flags = { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_NOCTTY, O_TRUNC, O_APPEND, O_NONBLOCK };
  for (const [name, value] of Object.entries({ ...FCNTL, ...flags, O_NDELAY: O_NONBLOCK, O_ACCMODE: ACCESS_MODE })) {
    library.module("Fcntl").constant(name, () => value);
  }
});
