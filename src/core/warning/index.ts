import { RArray } from "../../object/array.ts";
import { applyChange } from "../../object/class-change.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import { typeName } from "../../object/describe.ts";
import { argumentError, rubyError, typeError } from "../../object/errors.ts";
import { type Task, settle } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { moduleNamed } from "../../object/world.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { send } from "../../vm/call.ts";
import { asString, convert, toLong } from "../../vm/conversion.ts";
import { getGlobal } from "../../vm/globals.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { vm } from "../../vm/state.ts";
import { sendWarning } from "../../vm/warnings.ts";
import { callerLocations } from "../exception/backtrace.ts";
import { symbolArray } from "../kernel/names.ts";

const warning = core.module("Warning");

core.setup(() => {
  const module = moduleNamed("Warning");
  applyChange({ kind: "include", target: singletonClassOf(module), module });
});

export function* writeToStderr(text: RString): Task {
  yield send(yield* settle(getGlobal("$stderr")), "write", text);
  return null;
}

function categoryName(category: Value): string {
  if (!(category instanceof RSymbol)) throw typeError(`wrong argument type ${typeName(category)} (expected Symbol)`);
  if (!Object.hasOwn(vm.warningCategories, category.name)) throw argumentError(`unknown category: ${category.name}`);
  return category.name;
}

function isEnabled(category: Value): boolean {
  return vm.warningCategories[categoryName(category)];
}

warning.singletonMethod("categories", [], () => symbolArray(Object.keys(vm.warningCategories)));
warning.singletonMethod("[]", [param.value], (_, category) => isEnabled(category));

warning.singletonMethod("[]=", [param.value, param.value], (_, category, enabled) => {
  vm.warningCategories[categoryName(category)] = isTruthy(enabled);
  return enabled;
});

warning.method("warn", [param.value, param.keywords], (_, message, keywords) => {
  if (!(message instanceof RString)) throw typeError(`wrong argument type ${typeName(message)} (expected String)`);
  if (!message.encoding.asciiCompatible) {
    throw rubyError("Encoding::CompatibilityError", `ASCII incompatible encoding: ${message.encoding.name}`);
  }
  const [category = null] = takeKeywords(keywords, ["category"]);
  return category === null || isEnabled(category) ? writeToStderr(message) : null;
});

function* uplevelPrefix(uplevel: Value): Task<string> {
  if (uplevel === null) return "";
  const level = yield* toLong(uplevel);
  if (level < 0) throw argumentError("negative level for uplevel option");
  const location = (yield* callerLocations(Infinity)).filter(({ path }) => !path.startsWith("<internal:"))[level];
  return location === undefined ? "warning: " : `${location.path}:${location.line}: warning: `;
}

core.module("Kernel").moduleFunction("warn", [param.rest, param.keywords], function* (self, args, keywords) {
  const [uplevel = null, given = null] = takeKeywords(keywords, ["uplevel", "category"]);
  if (vm.verbose === null || args.length === 0) return null;
  const messages = (yield send(new RArray(args), "flatten")) as RArray;
  if (messages.elements.length === 0) return null;
  const text = newString(yield* uplevelPrefix(uplevel));
  for (const message of messages.elements) {
    const line = yield* asString(message);
    text.append(line);
    if (!line.bytes.endsWith("\n")) text.append(newString("\n"));
  }
  const category =
    given === null ? null : yield* convert(given, "to_sym", "Symbol", (value) => value instanceof RSymbol);
  if (category !== null && !isEnabled(category)) return null;
  // An override of Warning.warn that calls Kernel#warn must not come back to itself.
  if (self === moduleNamed("Warning")) return yield* writeToStderr(text);
  yield sendWarning(text, category);
  return null;
});
