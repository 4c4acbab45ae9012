import { type Encoding, US_ASCII, UTF_8, findEncoding } from "../encoding/encoding.ts";
import { encodeUtf8 } from "../encoding/text.ts";
import { argumentVector } from "../core/argf/index.ts";
import { defaultEncodings } from "../core/encoding/encoding-object.ts";
import { backtraceOptions } from "../core/exception/backtrace.ts";
import { expandPath } from "../core/file/expand.ts";
import { systemString } from "../core/file/path.ts";
import { separators } from "../core/io/globals.ts";
import { compileDefaults } from "../core/loading/run.ts";
import { getVariable } from "../host/environment.ts";
import { HINTS, hintOptions } from "../core/exception/hints.ts";
import { withoutFeatureConstants } from "../core/loading/autoload.ts";
import { loadPath } from "../core/loading/features.ts";
import { nameError, runtimeError } from "../object/errors.ts";
import { freeze } from "../object/instance-variables.ts";
import { type Task, settle } from "../object/result.ts";
import { type RString, newString } from "../object/string.ts";
import { classNamed } from "../object/world.ts";
import { poolOptions } from "../ractor/node.ts";
import { send } from "../vm/call.ts";
import { defineGlobal, setGlobal } from "../vm/globals.ts";
import { vm } from "../vm/state.ts";
import type { Options } from "./options.ts";

// Carries the options into the VM.

function localeEncoding(): Encoding {
  const locale = getVariable("LC_ALL") || getVariable("LC_CTYPE") || getVariable("LANG") || "C";
  if (locale === "C" || locale === "POSIX") return US_ASCII;
  return findEncoding(/\.([^@]+)/.exec(locale)?.[1] ?? "UTF-8") ?? UTF_8;
}

function namedEncoding(name: string): Encoding {
  const encoding = name === "locale" ? localeEncoding() : findEncoding(name);
  if (encoding === undefined) throw runtimeError(`unknown encoding name - ${name}`);
  if (encoding.dummy) throw runtimeError(`dummy encoding is not acceptable - ${name}`);
  return encoding;
}

function configureEncodings({ encodings: { external, internal } }: Options): void {
  const defaults = defaultEncodings();
  defaults.locale = localeEncoding();
  defaults.external = external === undefined ? defaults.locale : namedEncoding(external);
  defaults.internal = internal === undefined ? null : namedEncoding(internal);
}

function configureWarnings({ verbose, warnings }: Options): void {
  if (verbose !== undefined) vm.verbose = verbose;
  if (verbose === true) vm.warningCategories.deprecated = true;
  if (verbose === null) vm.warningCategories.experimental = false;
  for (const [category, on] of warnings) vm.warningCategories[category] = on;
}

function configureLoadPath({ includes }: Options): void {
  const given = includes.map(encodeUtf8).map((path) => (path.startsWith("./") ? path : expandPath(path, null, true)));
  const directories = [...given, ...(getVariable("RUBYLIB") ?? "").split(":").filter(Boolean)];
  if (directories.length === 0) return;

  loadPath().elements = [...directories.map(systemString), ...loadPath().elements];
}

function* configureLines({
  letters,
  recordSeparator,
  outputSeparator,
  fieldSeparator,
  inPlaceSuffix,
}: Options): Task<void> {
  const separator = (bytes: string | null): RString | null => (bytes === null ? null : freeze(systemString(bytes)));
  if (recordSeparator !== undefined) separators().input = separator(recordSeparator);
  separators().output = separator(outputSeparator);
  for (const letter of "alp") defineGlobal(`$-${letter}`, { get: () => letters.has(letter) });
  if (inPlaceSuffix !== null) yield* settle(setGlobal("$-i", newString(inPlaceSuffix)));
  if (fieldSeparator === null) return;
  separators().split = yield send(classNamed("Regexp"), "new", newString(fieldSeparator));
}

/** `-s` */
function* takeSwitches(args: string[]): Task<void> {
  while (args.length > 0 && /^-./.test(args[0])) {
    const [, name, value] = /^-([^=]*)(?:=(.*))?$/s.exec(args.shift()!)!;
    if (name === "-" && value === undefined) return;
    if (!/^[\w-]+$/.test(name)) throw nameError(`invalid name for global variable - -${name}`, name);
    yield* settle(setGlobal(`$${name.replaceAll("-", "_")}`, value === undefined ? true : newString(value)));
  }
}

export function* configure(options: Options): Task<void> {
  configureEncodings(options);
  configureWarnings(options);
  configureLoadPath(options);
  yield* configureLines(options);
  if (options.debug) yield* settle(setGlobal("$DEBUG", true));
  if (options.letters.has("s")) yield* takeSwitches(options.operands);
  argumentVector().elements = options.operands.map((argument) => systemString(encodeUtf8(argument)));
  for (const hint of HINTS) {
    hintOptions()[hint] = (options.features.get(hint) ?? options.features.get("gems")) !== false;
  }
  withoutFeatureConstants((feature) => options.features.get(feature) === false);
  compileDefaults().frozenStringLiteral = options.features.get("frozen_string_literal");
  poolOptions().workers = options.ractorWorkers || undefined;
  backtraceOptions().limit = options.backtraceLimit ?? -1;
}
