import { rubyError } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import { type Result, UNWIND } from "../object/result.ts";
import type { Shape } from "../object/shape.ts";
import { reasons } from "../scheduler/reason.ts";
import { Wait } from "../scheduler/wait.ts";
import type { Thrown } from "../vm/frame.ts";
import { raise, returnPastStaleCode } from "../vm/unwind.ts";
import { residentFor } from "./life.ts";
import { node } from "./node.ts";
import { Signal, handlers } from "./protocol.ts";
import { type Address, type Inbox, RPort, type Resident, Serial, currentResident } from "./ractor.ts";
import type { Parcel } from "./transfer/parcel.ts";
import { unpack } from "./transfer/unpack.ts";

export function closedError(): RException {
  return rubyError("Ractor::ClosedError", "The port was already closed");
}

export function newPort(shape: Shape): RPort {
  const resident = currentResident();
  const [owner, ownerNumber, host] = resident.ractor.facts;
  return new RPort(shape, [node().cluster.takeSerials(1), ++resident.portCount, owner, ownerNumber, host]);
}

export function isClosed({ serial, owner, host }: Address): boolean {
  const { cluster } = node();
  return cluster.flags.has(serial) || cluster.flags.has(owner + Serial.Ended) || cluster.isDead(host);
}

export function sendParcel({ serial, owner, host }: Address, parcel: Parcel): void {
  const here = node();
  if (host === here.index) deliver(owner, serial, parcel);
  else here.post(host, Signal.Message, [owner, serial], parcel);
}

function deliver(owner: number, port: number, parcel: Parcel): void {
  const resident = residentFor(owner);
  if (resident === undefined) return;
  const inbox = resident.inbox(port);
  inbox.parcels.push(parcel);
  inbox.receivers.wakeOne();
  resident.selectors.wakeAll();
}

handlers[Signal.Message] = (_sender, args, parcel) => deliver(args[0], args[1], parcel);

/** The running Ractor, which must be the port's owner. */
export function checkOwner(
  port: Address,
  problem: string = "only allowed from the creator Ractor of this port",
): Resident {
  const resident = currentResident();
  if (port.owner !== resident.ractor.serial) throw rubyError("Ractor::Error", problem);
  return resident;
}

/** Messages that were sent before it closed can still be received. */
export function closePort(port: Address): boolean {
  const resident = checkOwner(port, "closing port by other ractors is not allowed");
  const wasOpen = node().cluster.flags.set(port.serial);
  // A sender that found the port open may have written a message that this node has yet to read.
  if (node().replica !== null) node().exchange();
  resident.inbox(port.serial).receivers.wakeAll();
  resident.selectors.wakeAll();
  return wasOpen;
}

/** The next message, the error for a port that is closed and empty, or undefined. */
export function tryReceive(port: Address, inbox: Inbox): Result | undefined {
  if (inbox.parcels.size > 0) return unpack(inbox.parcels.shift());
  return node().cluster.flags.has(port.serial) ? raise(closedError()) : undefined;
}

export function receive(port: Address): Result {
  const inbox = checkOwner(port).inbox(port.serial);
  inbox.users++;
  const hasWaited = inbox.parcels.size === 0 && node().awaitPacket();
  inbox.users--;
  const result = tryReceive(port, inbox);
  if (result === undefined) return new ReceiveWait(port, inbox).block();
  return hasWaited && result !== UNWIND ? returnPastStaleCode(result) : result;
}

class ReceiveWait extends Wait {
  private readonly port: Address;
  private readonly inbox: Inbox;

  constructor(port: Address, inbox: Inbox) {
    super(reasons.ractor, null, inbox.receivers, Infinity);
    this.port = port;
    this.inbox = inbox;
    inbox.users++;
  }

  protected override attempt(): Result | undefined {
    const result = tryReceive(this.port, this.inbox);
    if (result !== undefined) this.inbox.users--;
    return result;
  }

  protected override abandon(thrown: Thrown): Result {
    this.inbox.users--;
    return super.abandon(thrown);
  }
}
