import { decodeUtf8, encodeUtf8 } from "../encoding/text.ts";
import { describeError } from "../core/errno/classes.ts";
import { standardStream } from "../core/io/globals.ts";
import { readFully } from "../core/io/input.ts";
import { activateExecutable } from "../core/loading/gems.ts";
import { descriptorNumbered } from "../host/descriptor/open.ts";
import { getVariable } from "../host/environment.ts";
import { errorCode } from "../host/errors.ts";
import { fileKind, readFile, realPath } from "../host/files.ts";
import { rubyError, runtimeError } from "../object/errors.ts";
import type { Task } from "../object/result.ts";
import { type Options, UsageError, parseShebang } from "./options.ts";
import { programName } from "../core/process/identity.ts";
import { freeze } from "../object/instance-variables.ts";
import { newString } from "../object/string.ts";

/** The main program. */
export interface Script {
  readonly origin: "file" | "argument" | "input";
  readonly path: string;
  readonly realPath: string | null;
  readonly bytes: Buffer;
  /** How many bytes and lines of the file come before `bytes`. */
  readonly skipped: { readonly bytes: number; readonly lines: number };
}

const NOTHING_SKIPPED = { bytes: 0, lines: 0 };

function* searchPaths(name: string): Task<string> {
  if (name.includes("/")) return name;
  const directories = ["RUBYPATH", "PATH"].flatMap((variable) => decodeUtf8(getVariable(variable) ?? "").split(":"));
  const candidates = directories.filter(Boolean).map((directory) => `${directory}/${name}`);
  const found = [...candidates, name].find((path) => fileKind(path) === "file");
  return found ?? (yield* activateExecutable(name)) ?? name;
}

function readScriptFile(path: string): Buffer {
  try {
    return readFile(path) as Buffer;
  } catch (thrown) {
    const code = errorCode(thrown);
    throw code === null ? thrown : rubyError("LoadError", `${describeError(code)} -- ${path}`);
  }
}

/** Finds the line that names the interpreter, if the script has one or `-x` asks for it, and takes its switches. */
function fromShebang(bytes: Buffer, options: Options): Script["skipped"] {
  if (!options.letters.has("x") && bytes.toString("latin1", 0, 2) !== "#!") return NOTHING_SKIPPED;
  const text = bytes.toString("latin1");
  const found = /(?<=^|\n)#![^\n]*(?:ruby|rutile)[^\n]*/.exec(text);
  if (found === null) throw rubyError("LoadError", "no Ruby script found in input");
  const lines = text.slice(0, found.index).split("\n").length - 1;
  try {
    parseShebang(options, decodeUtf8(found[0]));
  } catch (thrown) {
    throw thrown instanceof UsageError ? runtimeError(thrown.message) : thrown;
  }
  return { bytes: found.index, lines };
}

export function nameProgram(path: string): void {
  Object.assign(programName(), { current: newString(path), original: freeze(newString(path)) });
}

function scriptOfText(path: string, text: string): Script {
  nameProgram(path);
  const bytes = Buffer.from(encodeUtf8(`${text}\n`), "latin1");
  return { origin: "argument", path, realPath: null, bytes, skipped: NOTHING_SKIPPED };
}

function wantsRepl({ operands, letters, dumps, isListing }: Options): boolean {
  if (operands.length + dumps.size > 0 || isListing || ["c", "n", "p", "x"].some((letter) => letters.has(letter)))
    return false;
  return descriptorNumbered(0).isTerminal && descriptorNumbered(1).isTerminal;
}

/** Takes the script's name out of the operands. */
export function* loadScript(options: Options): Task<Script> {
  if (options.lines.length > 0) return scriptOfText("-e", options.lines.join("\n"));
  if (wantsRepl(options)) return scriptOfText("(repl)", 'require "rutile/repl"; Rutile::REPL.new.run');
  const name = options.operands.shift() ?? "-";
  const origin = name === "-" ? "input" : "file";
  const path = origin === "file" && options.letters.has("S") ? yield* searchPaths(name) : name;
  const whole =
    origin === "file" ? readScriptFile(path) : Buffer.from(yield* readFully(standardStream(0), Infinity), "latin1");
  nameProgram(path);
  const skipped = fromShebang(whole, options);
  return {
    origin,
    path,
    realPath: origin === "file" ? realPath(path) : null,
    bytes: whole.subarray(skipped.bytes),
    skipped,
  };
}
