import { type Encoding, encodingAt } from "../../encoding/encoding.ts";
import { keepWhenCollected } from "../../host/descriptor/collection.ts";
import { type Handover, describeHandover, isStandard, takeOver } from "../../host/descriptor/handover.ts";
import { className } from "../../object/describe.ts";
import { rubyError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { RString } from "../../object/string.ts";
import { declarePortable } from "../../ractor/transfer/portable.ts";
import { attach } from "../io/close.ts";
import { RIO, type TextFormat } from "../io/io.ts";
import { unflushed } from "../io/output.ts";

const SETTINGS = [
  "readable",
  "writable",
  "appends",
  "binary",
  "sync",
  "interactive",
  "autoclose",
  "closeOnExec",
  "nonblocking",
  "lineNumber",
  "input",
  "inputIsSpare",
] as const;

interface State extends Pick<RIO, (typeof SETTINGS)[number] | "output"> {
  readonly handover: Handover | null;
  readonly encodings: readonly (number | null)[];
  readonly newline: TextFormat["newline"];
}

/** Node has no `dup`, so only the standard streams, which are never closed, can be in two workers at once. */
function canLeave({ descriptor, pid, watchers }: RIO, isCopy: boolean): boolean {
  if (!descriptor || isStandard(descriptor)) return true;
  return !isCopy && descriptor.canSurrender && pid === null && watchers.length === 0;
}

declarePortable(RIO, {
  kind: "copied",

  facts(io, isCopy) {
    if (!canLeave(io, isCopy)) {
      throw rubyError("Ractor::Error", `can not ${isCopy ? "copy" : "move"} ${className(io)} object.`);
    }
    const { external, internal, newline } = io.format;
    const state = {
      ...Object.fromEntries(SETTINGS.map((name) => [name, io[name]])),
      output: !io.descriptor || isStandard(io.descriptor) ? "" : io.output,
      handover: io.descriptor ? describeHandover(io.descriptor, io.appends) : null,
      encodings: [external?.index ?? null, internal?.index ?? null],
      newline,
    };
    return [JSON.stringify(state)];
  },

  create([json], shape) {
    const { handover, encodings, newline, ...settings } = JSON.parse(json as string) as State;
    const io = Object.assign(new RIO(shape), settings);
    const [external, internal] = encodings.map((index): Encoding | null => (index === null ? null : encodingAt(index)));
    io.format = { external, internal, newline, options: null };
    if (handover === null) io.descriptor = null;
    else attach(io, takeOver(handover));
    // Only the one standard output has a buffer, which keeps lines in order.
    if (handover?.[0] === "standard") io.interactive = true;
    if (io.output !== "") unflushed().add(io);
    return io;
  },

  parts: ({ path, timeout, format }) => [path, timeout, format.options],

  fill(io, [path, timeout, options]) {
    io.path = path as RString | null;
    io.timeout = timeout;
    io.format = { ...io.format, options: options as RHash | null };
  },

  release(io) {
    if (!io.descriptor || isStandard(io.descriptor)) return;
    unflushed().delete(io);
    keepWhenCollected(io);
    io.descriptor.surrender();
    io.descriptor = null;
  },
});
