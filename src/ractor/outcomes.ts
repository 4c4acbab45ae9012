import { rubyError } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import { writeVariable } from "../object/object.ts";
import { type Result, UNWIND } from "../object/result.ts";
import { symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { reasons } from "../scheduler/reason.ts";
import { WaitList } from "../scheduler/wait-list.ts";
import { Wait } from "../scheduler/wait.ts";
import { raise, returnPastStaleCode } from "../vm/unwind.ts";
import { residentFor } from "./life.ts";
import { node } from "./node.ts";
import { isClosed, sendParcel } from "./ports.ts";
import { Signal, handlers } from "./protocol.ts";
import { Ending, type Outcome, type RPort, type RRactor, Serial, currentResident, directory } from "./ractor.ts";
import { packResult } from "./transfer/pack.ts";
import { EMPTY_PARCEL } from "./transfer/parcel.ts";
import { unpack } from "./transfer/unpack.ts";

// A Ractor's outcome goes to its home, which passes it on to any other node that asks.

/** Makes sure that the outcome will come to this node. */
export function watch(ractor: RRactor): void {
  if (ractor.watched || ractor.outcome !== null) return;
  ractor.watched = true;
  directory().kept.set(ractor.serial, ractor);
  askHome(ractor);
}

export function askHome(ractor: RRactor): void {
  if (node().cluster.isDead(ractor.home)) settleLost(ractor, "its worker died");
  else node().post(ractor.home, Signal.Watch, [ractor.serial, Number(ractor.isOrphan)], EMPTY_PARCEL);
}

export function observe(ractor: RRactor, observer: () => void): void {
  if (ractor.outcome !== null) observer();
  else (ractor.observers ??= new Set()).add(observer);
}

function postOutcome(to: number, { serial, crossed }: RRactor, outcome: Outcome, wasBrief: boolean = false): void {
  node().post(to, Signal.Ended, [serial, outcome.ending, Number(crossed), Number(wasBrief)], outcome.parcel);
}

/** Sends the outcome of a Ractor that has just ended here to its home. */
export function announceOutcome(ractor: RRactor, outcome: Outcome, wasBrief: boolean): void {
  const { home } = ractor;
  if (home === node().index) directory().kept.set(ractor.serial, ractor);
  postOutcome(home, ractor, outcome, wasBrief);
}

handlers[Signal.Watch] = (sender, [serial, isOrphan]) => {
  const isOwn = sender === node().index;
  const ractor = residentFor(serial)?.ractor ?? (isOwn ? undefined : directory().kept.get(serial));
  if (ractor === undefined) {
    const parcel = packResult(isOrphan === 1 ? rubyError("Ractor::Error", "its creator's worker died") : null);
    node().post(sender, Signal.Ended, [serial, isOrphan === 1 ? Ending.Raised : Ending.Returned, 1, 0], parcel);
  } else if (!isOwn) {
    observe(ractor, () => postOutcome(sender, ractor, ractor.outcome!));
  }
};

handlers[Signal.Taken] = (_sender, [serial]) => {
  if (directory().kept.get(serial)?.isKept === false) directory().kept.delete(serial);
};

handlers[Signal.Ended] = (_sender, args, parcel) => {
  const ractor = directory().kept.get(args[0]);
  if (ractor === undefined || ractor.outcome !== null) return;
  ractor.crossed ||= args[2] === 1;
  ractor.family?.noteLife(ractor.host, args[3] === 1);
  settle(ractor, { ending: args[1], parcel });
};

function settle(ractor: RRactor, outcome: Outcome): void {
  const { observers, monitors } = ractor;
  ractor.outcome = outcome;
  ractor.observers = ractor.monitors = null;
  ractor.offer = null;
  ractor.family?.count(ractor.host, -1);
  if (!ractor.isKept) directory().kept.delete(ractor.serial);
  ractor.joiners?.wakeAll();
  observers?.forEach((observer) => observer());
  monitors?.forEach((port) => notify(port, outcome));
}

export function settleLost(ractor: RRactor, cause: string): void {
  settle(ractor, { ending: Ending.Raised, parcel: packResult(rubyError("Ractor::Error", cause)) });
}

function notify(port: RPort, { ending }: Outcome): void {
  if (!isClosed(port)) sendParcel(port, packResult(symbol(ending === Ending.Raised ? "aborted" : "exited")));
}

class OutcomeWait extends Wait {
  private readonly ractor: RRactor;
  private readonly conclusion: (ractor: RRactor) => Result;

  constructor(ractor: RRactor, conclusion: (ractor: RRactor) => Result) {
    super(reasons.ractor, ractor, (ractor.joiners ??= new WaitList()), Infinity);
    this.ractor = ractor;
    this.conclusion = conclusion;
  }

  protected override attempt(): Result | undefined {
    return this.ractor.outcome === null ? undefined : this.conclusion(this.ractor);
  }
}

/** The packets that a thread looks at before it blocks. */
const MAX_AWAITED = 8;

/** Waits for a Ractor to end, and then gives what `conclusion` makes of it. */
export function whenEnded(ractor: RRactor, conclusion: (ractor: RRactor) => Result): Result {
  watch(ractor);
  for (let packets = 0; ractor.outcome === null && packets < MAX_AWAITED && node().awaitPacket();) packets++;
  if (ractor.outcome === null) return new OutcomeWait(ractor, conclusion).block();
  const result = conclusion(ractor);
  return result === UNWIND ? result : returnPastStaleCode(result);
}

/** `Ractor#monitor`: false if it has ended, in which case the port is told at once. */
export function monitor(ractor: RRactor, port: RPort): Result {
  if (ractor.hasEnded) {
    return whenEnded(ractor, () => {
      notify(port, ractor.outcome!);
      return returnPastStaleCode(false);
    });
  }
  (ractor.monitors ??= []).push(port);
  watch(ractor);
  return returnPastStaleCode(true);
}

function unpackedOutcome(ractor: RRactor): Value {
  const by = currentResident().ractor;
  if (ractor.unpacked?.by !== by) ractor.unpacked = { by, value: unpack(ractor.outcome!.parcel) };
  return ractor.unpacked.value;
}

function raiseRemote(ractor: RRactor): Result {
  const error = rubyError("Ractor::RemoteError", "thrown by remote Ractor.");
  error.cause = unpackedOutcome(ractor);
  writeVariable(error, "@ractor", ractor);
  return raise(error);
}

/** What `Ractor#join` gives once the Ractor has ended. */
export function joinResult(ractor: RRactor): Result {
  return ractor.outcome!.ending === Ending.Raised ? raiseRemote(ractor) : ractor;
}

/** What `Ractor#value` gives. The first Ractor to ask is the only one that may. */
export function valueResult(ractor: RRactor): Result {
  const taker = currentResident().ractor;
  if (ractor.successor !== taker && !node().cluster.flags.set(ractor.serial + Serial.ValueTaken)) {
    return raise(rubyError("Ractor::Error", "Only the successor ractor can take a value"));
  }
  if (ractor.successor === null && ractor.crossed && !node().cluster.isDead(ractor.home)) {
    node().post(ractor.home, Signal.Taken, [ractor.serial], EMPTY_PARCEL);
  }
  ractor.successor = taker;
  const ending = ractor.outcome!.ending;
  if (ending === Ending.Raised) return raiseRemote(ractor);
  return ending === Ending.Stranded ? raise(unpackedOutcome(ractor) as RException) : unpackedOutcome(ractor);
}
