import type { Instruction } from "../../../bytecode/instruction.ts";
import type { Sequence } from "../../../bytecode/sequence.ts";
import { standardLibraryDirectory } from "../../../host/assets.ts";
import { hashText, mix } from "../hashing.ts";

/**
 * Names an instruction in every run and on every worker. Two instructions may
 * share one, which only makes the search try more.
 */
export type Site = number;

export const NO_SITE: Site = 0;
/** Stands for `try_lock` and `locked?`, which make it matter when a lock is released. */
export const LOCK_PEEK: Site = 4;

/** A site's lowest bits. */
const enum Source {
  Program = 0,
  Library = 1,
  Timeout = 3,
}

function siteFrom(hash: number, source: Source): Site {
  return ((hash >> 3) << 2) | source;
}

export function isInTimeout(site: Site): boolean {
  return (site & 3) === 3;
}

export function isInLibrary(site: Site): boolean {
  return (site & 1) === 1;
}

export function threadSite(creation: Site): Site {
  return siteFrom(mix(creation, 1), Source.Program);
}

/** Stands for the threads of one origin having their status read. */
export function peekSite(origin: Site): Site {
  return siteFrom(mix(origin, 2), Source.Program);
}

/** Stands for their being killed, or raised in. */
export function interruptSite(origin: Site): Site {
  return siteFrom(mix(origin, 3), Source.Program);
}

const TEST_FRAMEWORK = /\/gems\/(rspec-[a-z]+|minitest|test-unit)-\d/;

let libraryPrefix: string | undefined;

/** The standard library, and test frameworks wherever they are installed. */
export function isLibraryPath(path: string): boolean {
  return path.startsWith((libraryPrefix ??= `${standardLibraryDirectory()}/`)) || TEST_FRAMEWORK.test(path);
}

/** When a jump or a branch is a switch point. */
export const enum Check {
  Never,
  WhenTaken,
  WhenNotTaken,
}

export interface SequenceMap {
  readonly sites: Int32Array;
  readonly checks: Uint8Array;
}

/**
 * CRuby checks for interrupts at every jump that it takes. It has a loop's test after the body, so it takes one from
 * the test to the body, and none from the body to the test.
 */
function checksOf(instructions: readonly Instruction[]): Uint8Array {
  return Uint8Array.from(instructions, (instruction, pc) => {
    if (instruction.inverted) return Check.WhenNotTaken;
    if (instruction.op !== "jump" || instruction.target > pc) return Check.WhenTaken;
    const isTest = (exit: Instruction): boolean => exit.inverted === true && "target" in exit && exit.target > pc;
    return instructions.slice(instruction.target, pc).some(isTest) ? Check.Never : Check.WhenTaken;
  });
}

const maps = new WeakMap<Sequence, SequenceMap>();

export function mapOf(sequence: Sequence): SequenceMap {
  let map = maps.get(sequence);
  if (map === undefined) {
    const { name, path, instructions } = sequence;
    const base = hashText(name);
    const source = !isLibraryPath(path)
      ? Source.Program
      : path.endsWith("/timeout.rb")
        ? Source.Timeout
        : Source.Library;
    const sites = Int32Array.from(instructions, ({ line }, pc) => siteFrom(mix(mix(base, line), pc), source));
    maps.set(sequence, (map = { sites, checks: checksOf(instructions) }));
  }
  return map;
}
