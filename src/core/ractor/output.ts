import { WRITABLE } from "../../host/descriptor/descriptor.ts";
import { drainingStreams, keepLinesWhole } from "../../host/descriptor/stream.ts";
import type { Task } from "../../object/result.ts";
import { nodeHooks } from "../../ractor/node.ts";
import { standardStream } from "../io/globals.ts";
import { flush, flushStandardOutput, flushWithoutWaiting, unflushed } from "../io/output.ts";
import { awaitReady } from "../io/wait.ts";

// Each worker buffers standard output for itself. It is written out before any message leaves, so that lines appear in
// the order that messages imply.

function isDraining(): boolean {
  return drainingStreams.size > 0 && (standardStream(1).descriptor?.isDraining ?? false);
}

/** False if some is left because its reader is slow. */
export function tryWriteOutput(): boolean {
  if (unflushed().size === 0) return !isDraining();
  for (const io of unflushed()) {
    if (io.number !== 1) continue;
    for (let left = Infinity; io.output.length < left && io.output !== ""; flushWithoutWaiting(io))
      left = io.output.length;
    if (io.output !== "") return false;
  }
  return !isDraining();
}

export function* writeOutput(): Task<void> {
  if (tryWriteOutput()) return;
  yield* flushStandardOutput();
  while (isDraining()) yield* awaitReady(standardStream(1), WRITABLE, null);
}

nodeHooks.beginSharingOutput = keepLinesWhole;
nodeHooks.flushOutput = tryWriteOutput;

nodeHooks.flushAllOutput = function* (): Task<void> {
  yield* writeOutput();
  if (unflushed().size > 0) for (const io of Array.from(unflushed())) yield* flush(io);
};
