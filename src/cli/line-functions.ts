import { typeName } from "../object/describe.ts";
import { typeError } from "../object/errors.ts";
import { RString } from "../object/string.ts";
import { sendWith } from "../vm/call.ts";
import { Library } from "../vm/library.ts";
import * as param from "../vm/parameters.ts";
import { vm } from "../vm/state.ts";

/** The functions that edit `$_`, which exist only under `-n` and `-p`. */
export function installLineFunctions(): void {
  const library = new Library();
  for (const name of ["sub", "gsub", "chop", "chomp"]) {
    library
      .module("Kernel")
      .moduleFunction(name, [param.rest, param.block, param.cell], function* (_, args, block, cell) {
        const line = cell.lastLine;
        if (!(line instanceof RString)) throw typeError(`$_ value need to be String (${typeName(line)} given)`);
        vm.cell = name.endsWith("sub") ? cell : null;
        return (cell.lastLine = yield sendWith(line, name, args, undefined, block));
      });
  }
  library.install();
}
