import { encodingAt } from "../../encoding/encoding.ts";
import { RBasic } from "../../object/basic.ts";
import { rubyError } from "../../object/errors.ts";
import { type Location, RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import type { MethodEntry } from "../../object/method-entry.ts";
import type { RModule } from "../../object/module.ts";
import { RRange } from "../../object/range.ts";
import { RMatchData, RRegexp } from "../../object/regexp.ts";
import { RString } from "../../object/string.ts";
import { type RSymbol, symbol } from "../../object/symbol.ts";
import type { Integer, Value } from "../../object/value.ts";
import { entities } from "../../ractor/replication/entities.ts";
import { describeRow, reviveRow } from "../../ractor/replication/methods.ts";
import { type Fact, type Portable, declarePortable } from "../../ractor/transfer/portable.ts";
import { Match } from "../../regexp/match.ts";
import { RMutex } from "../../scheduler/mutex.ts";
import { SymbolProc, symbolProc } from "../../vm/symbol-proc.ts";
import { REncoding, encodingObject } from "../encoding/encoding-object.ts";
import { RArithmeticSequence } from "../enumerator/arithmetic.ts";
import { REnumerator } from "../enumerator/create.ts";
import { REnvironment, environment } from "../env/index.ts";
import { RLocation } from "../exception/backtrace.ts";
import { FLAGS, RIOBuffer } from "../io-buffer/buffer.ts";
import { RMethod } from "../method/method-object.ts";
import { RStatus } from "../process/status.ts";
import { RQueue } from "../queue/storage.ts";
import { RRandom } from "../random/generator.ts";
import { initializeRegexp } from "../regexp/creation.ts";
import { RSet } from "../set/index.ts";

// Struct, Data, Time, Rational and Complex are ordinary objects, and need nothing here.

function json<T>(fact: Fact): T {
  return JSON.parse(fact as string) as T;
}

// What is left of an object that has been moved.
declarePortable(RBasic, { kind: "copied", create: (_facts, shape) => new RBasic(shape) });

declarePortable(REncoding, {
  kind: "canonical",
  facts: ({ encoding }) => [encoding.index],
  create: ([index]) => encodingObject(encodingAt(index as number)),
});

declarePortable(REnvironment, { kind: "canonical", create: environment });

declarePortable(SymbolProc, {
  kind: "canonical",
  facts: (proc) => [proc.symbol.name],
  create: ([name]) => symbolProc(symbol(name as string)),
});

declarePortable(RRange, {
  kind: "plain",
  isLight: true,
  facts: ({ exclusive }) => [Number(exclusive)],
  create: ([exclusive], shape) => new RRange(null, null, exclusive === 1, shape),
  parts: ({ begin, end }) => [begin, end],
  fill: (range, parts) => void ([range.begin, range.end] = parts),
});

declarePortable(RSet, {
  kind: "plain",
  isLight: true,
  create: (_facts, shape) => new RSet(shape),
  // Only the Set can change its table, so that is as frozen as the Set is.
  parts: ({ table, frozen }) => [frozen ? freeze(table) : table],
  fill: (set, [table]) => void Object.assign(set, { table: table as RHash }),
});

declarePortable(RRegexp, {
  kind: "plain",
  facts: ({ compiled, source, encoding, options, timeout }) =>
    compiled ? [source, encoding.index, options, timeout] : [],
  create([source, encoding, options, timeout], shape) {
    const regexp = new RRegexp(shape);
    if (source === undefined) return regexp;
    initializeRegexp(regexp, new RString(source as string, encodingAt(encoding as number)), options as number);
    regexp.timeout = timeout as number | null;
    return regexp;
  },
});

declarePortable(RMatchData, {
  kind: "plain",
  facts({ match, size, subject }) {
    const offsets = Array.from({ length: size }, (_, group) => [match.startOf(group), match.endOf(group)]);
    return [match.subject, subject.encoding.index, ...offsets.flat()];
  },
  create([bytes, encoding, ...facts], shape) {
    const subject = new RString(bytes as string, encodingAt(encoding as number));
    const offsets = facts as number[];
    return new RMatchData(shape, null, subject, new Match(subject.bytes, offsets[0], offsets[1], null, offsets, null));
  },
  parts: ({ regexp }) => [regexp],
  fill: (match, [regexp]) => void (match.regexp = regexp as RRegexp | null),
});

/** The fields that may be absent come as pairs of a name and a value, after the message. */
declarePortable(RException, {
  kind: "plain",
  facts: ({ trace }) => [trace && JSON.stringify(trace.locations())],
  create([trace], shape) {
    const error = new RException(shape);
    const locations = trace === null ? null : json<Location[]>(trace);
    error.trace = locations && { locations: () => locations };
    return error;
  },
  parts({ message, backtrace, cause, details }) {
    const fields = Object.entries({ ...details, "%backtrace": backtrace, "%cause": cause });
    return [message, ...fields.flatMap(([name, value]) => (value === undefined ? [] : [symbol(name), value]))];
  },
  fill(error, [message, ...pairs]) {
    const fields: Record<string, Value | undefined> = {};
    for (let at = 0; at < pairs.length; at += 2) fields[(pairs[at] as RSymbol).name] = pairs[at + 1];
    const { "%backtrace": backtrace, "%cause": cause, ...details } = fields;
    Object.assign(error, { message, backtrace, cause, details: Object.keys(details).length === 0 ? null : details });
  },
});

declarePortable(RLocation, {
  kind: "plain",
  facts: ({ location }) => [JSON.stringify(location)],
  create: ([location]) => new RLocation(json(location)),
});

declarePortable(RMethod, {
  kind: "plain",
  facts: ({ entry, origin, owner }) => [
    JSON.stringify(describeRow(entry)),
    entities().idOf(origin),
    entities().idOf(owner),
  ],
  create([row, ...ids]) {
    const [origin, owner] = ids.map((id) => entities().get(id as number) as RModule);
    return new RMethod({ entry: reviveRow(json(row)) as MethodEntry, origin, owner }, undefined);
  },
  parts: ({ receiver }) => (receiver === undefined ? [] : [receiver]),
  fill: (method, [receiver]) => void Object.assign(method, { receiver }),
});

declarePortable(RStatus, {
  kind: "plain",
  facts: ({ pid, bits }) => [pid, bits],
  create: ([pid, bits]) => new RStatus(pid as number, bits as number),
});

declarePortable(RRandom, {
  kind: "copied",
  facts: ({ twister }) => [twister.position, ...twister.state],
  create([position, ...state], shape) {
    const random = new RRandom(shape);
    const twister = random.reseed(0);
    twister.position = position as number;
    twister.state.set(state as number[]);
    return random;
  },
  parts: ({ seed }) => [seed],
  fill: (random, [seed]) => void (random.seed = seed as Integer),
});

declarePortable(RMutex, { kind: "copied", create: (_facts, shape) => new RMutex(shape) });

declarePortable(RQueue, {
  kind: "result",
  facts: ({ capacity, closed }) => [capacity, Number(closed)],
  create: ([capacity, closed], shape) => Object.assign(new RQueue(shape), { capacity, closed: closed === 1 }),
  parts: ({ items }) => items.toArray(),
  fill: ({ items }, parts) => parts.forEach((item) => items.push(item)),
});

/** Like `dup`, it gives a buffer with memory of its own. */
declarePortable(RIOBuffer, {
  kind: "copied",
  facts: ({ memory }) => [memory?.toString("latin1") ?? null],
  create: ([bytes], shape) =>
    Object.assign(
      new RIOBuffer(shape),
      bytes === null ? {} : { memory: Buffer.from(bytes as string, "latin1"), flags: FLAGS.INTERNAL },
    ),
});

/** One that `next` has started cannot leave its fiber, and one that works out its size natively loses that. */
const enumerator: Omit<Portable<REnumerator>, "create"> = {
  kind: "result",
  facts({ cursor, method }) {
    if (cursor !== null) throw rubyError("Ractor::Error", "can not move Enumerator object.");
    return [method];
  },
  parts: ({ receiver, size, keywords, args }) =>
    receiver === undefined
      ? []
      : [receiver, typeof size === "function" || typeof size === "string" ? null : size, keywords ?? null, ...args],
  fill(object, [receiver, size = null, keywords, ...args]) {
    Object.assign(object, { receiver, size, keywords: keywords ?? undefined, args });
  },
};

declarePortable(REnumerator, {
  ...enumerator,
  create: ([method], shape) => Object.assign(new REnumerator(shape), { method }),
});

declarePortable(RArithmeticSequence, {
  kind: "result",
  facts: (sequence) => [...enumerator.facts!(sequence, false), Number(sequence.exclusive)],
  create: ([method, exclusive]) =>
    Object.assign(new RArithmeticSequence(null, null, null, exclusive === 1), { method }),
  parts: (sequence) => [sequence.begin, sequence.end, sequence.step, ...enumerator.parts!(sequence)],
  fill: (sequence, [begin, end, step, ...call]) =>
    enumerator.fill!(Object.assign(sequence, { begin, end, step }), call),
});
