import { RArray } from "../../object/array.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { asciiString } from "../../object/string.ts";
import { isTruthy } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import { frozenLiteral } from "../../vm/literals.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";

// nil, true and false.

const nil = core.class("NilClass", { allocate: null });
const truth = core.class("TrueClass", { allocate: null });
const falsity = core.class("FalseClass", { allocate: null });

for (const [declaration, bytes] of [
  [nil, ""],
  [truth, "true"],
  [falsity, "false"],
] as const) {
  const text = perVM(() => frozenLiteral({ kind: "string", bytes, encoding: "US-ASCII" }));
  declaration.undefineSingleton("new");
  declaration.method(declaration === nil ? "to_s" : ["to_s", "inspect"], [], text);
  declaration.method("===", [param.value], (self, other) => self === other);
}

for (const falsy of [nil, falsity]) {
  falsy.method("&", [param.value], () => false);
  falsy.method(["|", "^"], [param.value], (_, other) => isTruthy(other));
}

truth.method("&", [param.value], (_, other) => isTruthy(other));
truth.method("|", [param.value], () => true);
truth.method("^", [param.value], (_, other) => !isTruthy(other));

nil.method("nil?", [], () => true);
nil.method("inspect", [], () => asciiString("nil"));
nil.method("to_a", [], () => new RArray([]));
nil.method("to_h", [], () => new RHash());
nil.method("to_i", [], () => 0);
nil.method("to_f", [], () => new RFloat(0));
nil.method("to_r", [], () => send(0, "to_r"));
nil.method("to_c", [], () => send(0, "to_c"));
nil.method("rationalize", [param.optionalValue], () => send(0, "to_r"));
nil.method("=~", [param.value], () => null);
