import type { Task } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { perVM } from "../../vm/state.ts";
import { findFeature, plainDirectories } from "./features.ts";

// Where loading meets gems. The rest is in `src/ext/rubygems`, which a program that misses no file never loads.

/** What to require after a gem's file whose path ends so. Each tells a gem something that it has no way to detect. */
const ADAPTERS = [
  { after: "/concurrent/utility/engine.rb", feature: "rubygems/adapters/concurrent" },
  { after: "/active_support/notifications/instrumenter.rb", feature: "rubygems/adapters/active_support" },
];

/** CRuby's `bundle exec` names its own Bundler in RUBYOPT and RUBYLIB, and that works only with CRuby's RubyGems. */
const FOREIGN_BUNDLER = /^(?:\/.*\/(?:ruby\/[\d.]+|bundler-[\w.]+\/lib)\/)?(bundler(?:\/setup)?)(?:\.rb)?$/;

/** The name under which the standard library has the feature, if it must come from there. */
export function reservedFeature(name: string): string | undefined {
  return name.includes("bundler") ? FOREIGN_BUNDLER.exec(name)?.[1] : undefined;
}

export function adapterAfter(path: string): string | undefined {
  return ADAPTERS.find(({ after }) => path.endsWith(after))?.feature;
}

const gems = perVM(() => ({ module: null as Value }));

/** Null under `--disable-gems`, or if the program has taken the standard library out of the load path. */
function* askGems(question: string, subject: string): Task<Value> {
  if (gems().module === null) {
    if (!classes.Object.constants.has("Gem") || findFeature("rubygems", plainDirectories()) === null) return null;
    gems().module = yield send(classes.Object, "const_get", symbol("Gem"));
  }
  const method = symbol(question);
  if (!isTruthy(yield send(gems().module, "respond_to?", method))) return null;
  return yield send(gems().module, question, newString(subject));
}

function textOf(answer: Value): string | null {
  return answer instanceof RString ? answer.text : null;
}

/** Whether a gem that has the feature was added to the load path. */
export function* activateGemWith(feature: string): Task<boolean> {
  return isTruthy(yield* askGems("try_activate", feature));
}

export function* reasonForMissing(feature: string): Task<string | null> {
  return textOf(yield* askGems("reason_for_missing", feature));
}

/** The script of a gem's command. The gem is activated. */
export function* activateExecutable(command: string): Task<string | null> {
  return textOf(yield* askGems("activate_executable", command));
}
