import { classes } from "../../object/world.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { autoloadBuiltin } from "../loading/autoload.ts";
import "./changes.ts";
import "./constants.ts";
import "./names.ts";
import { pathParam } from "./path.ts";
import { MATCH, expandBraces, matchPath } from "./pattern.ts";
import "./stat.ts";

core
  .class("File")
  .singletonMethod(
    ["fnmatch", "fnmatch?"],
    [param.string, pathParam, param.optional(param.int)],
    (_, pattern, path, flags = 0) => {
      for (const choice of (flags & MATCH.EXTGLOB) === 0 ? [pattern.text] : expandBraces(pattern.text, flags)) {
        if (matchPath(choice, path.text, flags)) return true;
      }
      return false;
    },
  );

core.setup(() => autoloadBuiltin(classes.Object, "Pathname", "pathname/core"));
