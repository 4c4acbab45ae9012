import { type Encoding, encodingAt } from "../../encoding/encoding.ts";
import {
  type Handover,
  canHandOver,
  describeHandover,
  handOver,
  isStandard,
  takeOver,
} from "../../host/descriptor/handover.ts";
import { className } from "../../object/describe.ts";
import { rubyError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { RString } from "../../object/string.ts";
import { declarePortable } from "../../ractor/transfer/portable.ts";
import { attach, detach } from "../io/close.ts";
import { RIO, type TextFormat } from "../io/io.ts";
import { flushWithoutWaiting, unflushed } from "../io/output.ts";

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

function canLeave({ descriptor, pid, watchers }: RIO, isCopy: boolean): boolean {
  return (
    !descriptor ||
    (canHandOver(descriptor) && pid === null && (isCopy || watchers.length === 0 || isStandard(descriptor)))
  );
}

declarePortable(RIO, {
  kind: "copied",

  facts(io, isCopy) {
    if (!canLeave(io, isCopy)) {
      throw rubyError("Ractor::Error", `can not ${isCopy ? "copy" : "move"} ${className(io)} object.`);
    }
    const { external, internal, newline } = io.format;
    const { descriptor } = io;
    // What has been read from a stream cannot be read twice, and what has been written must go out once.
    const input = isCopy && !descriptor?.isSeekable ? "" : io.input;
    if (isCopy && descriptor && io.output !== "") flushWithoutWaiting(io);
    const state = {
      ...Object.fromEntries(SETTINGS.map((name) => [name, io[name]])),
      input,
      output: isCopy || !descriptor || isStandard(descriptor) ? "" : io.output,
      handover: descriptor ? describeHandover(descriptor, io.appends, input !== "") : null,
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
    if (handover?.kind === "standard") io.interactive = true;
    if (io.output !== "") unflushed().add(io);
    return io;
  },

  parts: ({ path, timeout, format }) => [path, timeout, format.options],

  fill(io, [path, timeout, options]) {
    io.path = path as RString | null;
    io.timeout = timeout;
    io.format = { ...io.format, options: options as RHash | null };
  },

  depart(io, isCopy) {
    if (!io.descriptor || isStandard(io.descriptor)) return;
    handOver(io.descriptor);
    if (!isCopy) detach(io);
  },
});
