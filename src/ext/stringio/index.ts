import { asciiString } from "../../object/string.ts";
import { defineExtension } from "../../vm/library.ts";
import { declareControl } from "./control.ts";
import { declareReading } from "./reading.ts";
import { RStringIO } from "./string-io.ts";
import { declareWriting } from "./writing.ts";

defineExtension("stringio", (library) => {
  const stringIO = library.class<RStringIO>("StringIO", {
    includes: ["Enumerable"],
    allocate: (shape) => new RStringIO(shape),
  });
  stringIO.constant("VERSION", () => asciiString("3.2.0"));
  stringIO.constant("MAX_LENGTH", () => 2n ** 63n - 1n);
  ["SEEK_SET", "SEEK_CUR", "SEEK_END"].forEach((name, whence) => stringIO.constant(name, () => whence));
  declareControl(stringIO);
  declareReading(stringIO);
  declareWriting(stringIO);
});
