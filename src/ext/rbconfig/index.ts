import { assetPath, standardLibraryDirectory } from "../../host/assets.ts";
import { newString } from "../../object/string.ts";
import { defineExtension } from "../../vm/library.ts";

defineExtension("rbconfig/paths", (library) => {
  const config = library.module("RbConfig");
  config.constant("EXECUTABLE", () => newString(assetPath("rutile")), true);
  config.constant("LIBRARY", () => newString(standardLibraryDirectory()), true);
});
