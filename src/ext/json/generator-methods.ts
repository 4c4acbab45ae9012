import { UTF_8 } from "../../encoding/encoding.ts";
import { instanceShapeOf } from "../../object/allocation.ts";
import { isKindOf } from "../../object/class-of.ts";
import { checkFrozen } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import { type Outcome, settle, type Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import type { Library, ModuleDeclaration } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";
import { Generator } from "./generator.ts";
import { checkType, METHODS } from "./library.ts";
import { COUNTS, RState, SWITCHES, TEXTS } from "./state.ts";

const STATE = "JSON::Ext::Generator::State";

const stateShape = perVM(() => instanceShapeOf(classNamed(STATE)));

function stateFrom(options: Value | undefined): RState {
  if (options instanceof RState) return options;
  return new RState(stateShape()).configure(options instanceof RHash ? options : null);
}

function generate(state: RState, value: Value, io: Value | undefined): Outcome {
  const document = new Generator(state).generate(value, false);
  return io !== undefined && isTruthy(io) ? writeTo(io, document) : document;
}

function* writeTo(io: Value, document: Outcome): Task {
  yield send(io, "write", yield* settle(document));
  return io;
}

export function declareGenerator(library: Library): void {
  for (const name of ["JSON", "JSON::Ext", "JSON::Ext::Generator", METHODS]) library.module(name);
  declareState(library.class<RState>(STATE, { allocate: (shape) => new RState(shape) }));

  library.module(`${METHODS}::Object`).method("to_json", [param.optionalValue], function* (self, options) {
    const text = checkType(yield send(self, "to_s"), RString, "String");
    return yield send(text, "to_json", stateFrom(options));
  });
  for (const name of ["Hash", "Array", "Integer", "Float", "String", "TrueClass", "FalseClass", "NilClass"]) {
    library
      .module(`${METHODS}::${name}`)
      .method("to_json", [param.optionalValue], (self, options) =>
        new Generator(stateFrom(options)).generate(self, true),
      );
  }
}

function declareState(state: ModuleDeclaration<RState>): void {
  state.singletonMethod("from_state", [param.value], (klass, options) => {
    if (isKindOf(options, klass)) return options;
    return options instanceof RHash ? send(klass, "new", options) : send(klass, "new");
  });
  state.singletonMethod("generate", [param.value, param.value, param.value], (_, value, options, io) =>
    generate(new RState(stateShape()).configure(options), value, io),
  );
  state.method("generate", [param.value, param.optionalValue], generate);

  state.method("initialize_copy", [param.value], (self, other) =>
    self.copyFrom(checkType(other, RState, "JSON/Generator/State")),
  );
  state.privateMethod("_configure", [param.value], (self, options) => {
    checkFrozen(self);
    return self.configure(options);
  });

  for (const name of [...TEXTS, ...COUNTS, ...SWITCHES, "escape_slash", "as_json"]) {
    state.method(`${name}=`, [param.value], (self, value) => {
      checkFrozen(self);
      self.set(name, value);
      return null;
    });
  }
  for (const name of TEXTS) state.method(name, [], (self) => freeze(new RString(self[name], UTF_8)));
  for (const name of [...COUNTS, "as_json", "strict", "script_safe"] as const)
    state.method(name, [], (self) => self[name]);
  for (const name of SWITCHES) state.method(`${name}?`, [], (self) => self[name]);
  state.method(["escape_slash", "escape_slash?"], [], (self) => self.script_safe);
  state.method("check_circular?", [], (self) => self.max_nesting !== 0);
  state.privateMethod("allow_duplicate_key?", [], (self) => self.allow_duplicate_key);
}
