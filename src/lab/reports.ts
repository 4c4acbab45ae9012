// Everything that is done with a finished recording. The build makes this a bundle of its own, which is loaded on
// first use, so it must import nothing that has a VM's state.
import { readAsset } from "../host/assets.ts";
import { readText, writePieces } from "../host/text-files.ts";
import { toFirefox } from "./export/firefox.ts";
import type { Format } from "./export/formats.ts";
import { toHtml } from "./export/html.ts";
import { toPerfetto } from "./export/perfetto.ts";
import { readRecording } from "./format/read.ts";
import type { Recording } from "./format/recording.ts";

export { assemble } from "./format/assemble.ts";
export { FormatError } from "./format/read.ts";
export { gvlHolders, lockReports } from "./report/analysis.ts";
export { compare, tabulate } from "./report/compare.ts";
export { findingsOf } from "./report/findings.ts";
export { summarize } from "./report/summary.ts";

const EXPORTS: Readonly<Record<Format, (recording: Recording) => Iterable<string>>> = {
  html: (recording) => toHtml(recording, { script: readAsset("viewer.js"), style: readAsset("viewer.css") }),
  json: (recording) => [JSON.stringify(recording), "\n"],
  firefox: toFirefox,
  perfetto: toPerfetto,
};

export function save(recording: Recording, path: string, format: Format): void {
  writePieces(path, EXPORTS[format](recording));
}

export function load(path: string): Recording {
  return readRecording(readText(path));
}

/** A file that has gone since it was loaded has no lines. */
export function readSource(realPath: string | null): string[] {
  try {
    return realPath === null ? [] : readText(realPath).split("\n");
  } catch {
    return [];
  }
}
