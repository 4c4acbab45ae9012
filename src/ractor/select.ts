import { RArray } from "../object/array.ts";
import { rubyError } from "../object/errors.ts";
import { type Outcome, type Result, type Task, UNWIND } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { classNamed } from "../object/world.ts";
import { waitIn } from "../scheduler/wait.ts";
import { returnPastStaleCode } from "../vm/unwind.ts";
import { node } from "./node.ts";
import { observe, valueResult, watch } from "./outcomes.ts";
import { checkOwner, isClosed, newPort, receive, sendParcel, tryReceive } from "./ports.ts";
import { RPort, type Address, type RRactor, type Resident, Serial, currentResident } from "./ractor.ts";
import { packResult } from "./transfer/pack.ts";
import type { Parcel } from "./transfer/parcel.ts";
import { unpack } from "./transfer/unpack.ts";

// Ruby 3's `yield` and `take` meet through ports: a taker sends a port of its own, and the yielder answers there.

interface TakeRequest {
  readonly reply: RPort;
  /** A request outlives a `select` that something else ended, and its answer waits for the next one. */
  outstanding: boolean;
}

const takeRequests = new WeakMap<Resident, WeakMap<RRactor, TakeRequest>>();

function takersPort(ractor: RRactor): Address {
  return ractor.addressOf(Serial.TakersPort);
}

function requestTake(taker: Resident, ractor: RRactor): TakeRequest {
  const requests = takeRequests.get(taker) ?? new WeakMap<RRactor, TakeRequest>();
  const request = requests.get(ractor) ?? {
    reply: newPort(classNamed("Ractor::Port").rootShape()),
    outstanding: false,
  };
  takeRequests.set(taker, requests.set(ractor, request));
  if (!request.outstanding && !ractor.hasEnded) sendParcel(takersPort(ractor), packResult(request.reply));
  request.outstanding = true;
  watch(ractor);
  return request;
}

/** `Ractor.yield` */
export function* yieldToTaker(parcel: Parcel): Task {
  for (;;) {
    const reply = (yield receive(takersPort(currentResident().ractor))) as RPort;
    if (isClosed(reply)) continue;
    sendParcel(reply, parcel);
    return null;
  }
}

/** What a Ractor has yielded, or else how it ended. */
function tryTake(
  taker: Resident,
  ractor: RRactor,
  request: TakeRequest,
  ended: typeof valueResult,
): Result | undefined {
  const { parcels } = taker.inbox(request.reply.serial);
  if (parcels.size === 0) return ractor.outcome === null ? undefined : ended(ractor);
  request.outstanding = false;
  return unpack(parcels.shift());
}

/** `select` for ports alone, which mostly has no need to stop the thread. */
export function selectPorts(ports: readonly RPort[]): Outcome {
  for (const port of ports) checkOwner(port);
  for (let hasWaited = false; ; hasWaited = true) {
    for (const port of ports) {
      const result = tryReceive(port, currentResident().inbox(port.serial));
      if (result === undefined) continue;
      return result === UNWIND ? result : returnPastStaleCode(new RArray([port, result]));
    }
    if (hasWaited || !node().awaitPacket()) return select(ports);
  }
}

/** Waits until one of the ports has a message or one of the Ractors yields or ends, and gives it with the value. */
export function* select(sources: readonly (RPort | RRactor)[], ended: typeof valueResult = valueResult): Task<RArray> {
  const resident = currentResident();
  const wake = (): void => resident.selectors.wakeAll();
  for (const source of sources) if (source instanceof RPort) checkOwner(source);
  const requests = sources.map((source) => (source instanceof RPort ? null : requestTake(resident, source)));
  try {
    for (const source of sources) if (!(source instanceof RPort)) observe(source, wake);
    for (;;) {
      for (const [index, source] of sources.entries()) {
        const result =
          source instanceof RPort
            ? tryReceive(source, resident.inbox(source.serial))
            : tryTake(resident, source, requests[index]!, ended);
        if (result !== undefined) return new RArray([source, yield result]);
      }
      yield waitIn(resident.selectors, "ractor", null);
    }
  } finally {
    for (const source of sources) if (!(source instanceof RPort)) source.observers?.delete(wake);
  }
}

/** `Ractor#take`. A Ractor's value is its last yield, and so can be taken once. */
export function* take(ractor: RRactor): Task<Value> {
  const selected = yield* select([ractor], () => {
    if (ractor.isValueTaken) throw rubyError("Ractor::ClosedError", "The outgoing-port is already closed");
    return valueResult(ractor);
  });
  return selected.elements[1];
}
