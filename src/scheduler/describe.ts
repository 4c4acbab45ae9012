import { anyToString } from "../object/describe.ts";
import { type RString, binaryString, newString } from "../object/string.ts";
import { Closure, type RProc } from "../vm/proc.ts";
import { type RThread, ThreadState } from "./thread.ts";

/** The word that `Thread#status` gives for a living thread. */
export function statusOf(thread: RThread): string {
  if (thread.finished) return "dead";
  if (thread.state === ThreadState.Blocked) return "sleep";
  return thread.dying ? "aborting" : "run";
}

/** Where a root block was written, after a space, or nothing. */
export function placeOf(block: RProc | null): string {
  return block instanceof Closure ? ` ${block.code.sequence.path}:${block.code.sequence.line}` : "";
}

/** The `to_s` of a thread or fiber is binary unless a name or a path makes it more than ASCII. */
export function description(text: string): RString {
  const string = newString(text);
  return string.isAscii ? binaryString(text) : string;
}

export function describeThread(thread: RThread): string {
  const wait = thread.state === ThreadState.Blocked ? thread.wait : null;
  const forever = wait?.deadline === Infinity && wait.reason.endedBy !== "host";
  const name = thread.name === null ? "" : `@${(thread.name as RString).text}`;
  return `${anyToString(thread).slice(0, -1)}${name}${placeOf(thread.block)} ${statusOf(thread)}${forever ? "_forever" : ""}>`;
}
