import { moduleAtPath } from "../../core/marshal/paths.ts";
import { allocate } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { typeError } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import { RClass } from "../../object/module.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { declareEmitter } from "./emitter.ts";
import { declareParser } from "./parser.ts";

defineExtension(
  "psych",
  (library) => {
    // The version whose output and messages these follow.
    library.module("Psych").singletonMethod("libyaml_version", [], () => new RArray([0, 2, 5]));
    declareParser(library);
    declareEmitter(library);

    library
      .class("Psych::ClassLoader")
      .privateMethod("path2class", [param.string], (_, path) => moduleAtPath(path.text));

    library.module("Psych::Visitors");
    library.class("Psych::Visitors::Visitor");
    library
      .class("Psych::Visitors::ToRuby", { superclass: "Psych::Visitors::Visitor" })
      .privateMethod("build_exception", [param.value, param.value], (_, klass, message) => {
        if (!(klass instanceof RClass)) throw typeError("not a class");
        const error = allocate(klass);
        if (error instanceof RException) error.message = message;
        return error;
      });
  },
  ["psych/syntax_error"],
);
