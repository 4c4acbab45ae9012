import { RBasic } from "../object/basic.ts";
import { realClassOf } from "../object/class-of.ts";
import { WITHHELD, freeze } from "../object/instance-variables.ts";
import type { RClass } from "../object/module.ts";
import { writeVariable } from "../object/object.ts";
import type { Shape } from "../object/shape.ts";
import { type RString, newString } from "../object/string.ts";
import type { Value } from "../object/value.ts";
import { classNamed } from "../object/world.ts";
import { currentThread } from "../scheduler/current.ts";
import { Deque } from "../scheduler/deque.ts";
import type { Gvl } from "../scheduler/gvl.ts";
import { WaitList } from "../scheduler/wait-list.ts";
import { perVM } from "../vm/state.ts";
import { MAIN_NODE } from "./cluster.ts";
import { node } from "./node.ts";
import type { Family } from "./placement.ts";
import { entities } from "./replication/entities.ts";
import { SerialMap } from "./serial-map.ts";
import { type Parcel, isNil } from "./transfer/parcel.ts";
import { declarePortable } from "./transfer/portable.ts";
import { WeakTable } from "./weak-table.ts";

/** A Ractor has these serial numbers in a row. The flag of each says that it has happened, or that the port is closed. */
export const enum Serial {
  Ended,
  DefaultPort,
  ValueTaken,
  /** Where `Ractor#take` asks for the next `Ractor.yield`. */
  TakersPort,
  /** Its worker has begun to start it, or its creator has taken it back. */
  Claimed,
  Count,
}

/** Keeps the `object_id` of a Ractor or port apart from those that nodes give out. */
const FIRST_OBJECT_SERIAL = 2 ** 48;

export const enum Ending {
  Returned,
  Raised,
  /** It returned something that cannot leave its worker, and the parcel is the error that says so. */
  Stranded,
}

export interface Outcome {
  readonly ending: Ending;
  readonly parcel: Parcel;
}

/** Where a message goes: a port's serial, its owner's, and the owner's node. */
export interface Address {
  readonly serial: number;
  readonly owner: number;
  readonly host: number;
}

/** All that every node knows about a Ractor. Its home is its creator's node. */
export type RactorFacts = [
  serial: number,
  number: number,
  host: number,
  home: number,
  name: string | null,
  place: string | null,
];

/** A Ractor, wherever it runs. A node has at most one of these for each. */
export class RRactor extends RBasic {
  readonly serial: number;
  readonly facts: RactorFacts;
  /** At its home only. */
  family: Family | null = null;
  /** While its creator may yet give it to another worker. */
  offer: { close(): void } | null = null;
  /** Whether it has been sent anywhere, so that its home may be asked about it at any time. */
  crossed: boolean = false;
  /** Whether its outcome will come to this node. */
  watched: boolean = false;
  outcome: Outcome | null = null;
  /** The outcome as the Ractor that last asked for it has it. */
  unpacked: { readonly by: RRactor; readonly value: Value } | null = null;
  /** The Ractor on this node that has taken its value. */
  successor: RRactor | null = null;
  joiners: WaitList | null = null;
  /** Called once its outcome is known here. */
  observers: Set<() => void> | null = null;
  monitors: RPort[] | null = null;
  private nameString: RString | null = null;
  private port: RPort | null = null;

  constructor(shape: Shape, facts: RactorFacts) {
    super(shape);
    this.facts = facts;
    this.serial = facts[0];
    if (node().index !== MAIN_NODE) writeVariable(this, WITHHELD, true);
  }

  get fixedSerial(): number {
    return FIRST_OBJECT_SERIAL + this.serial;
  }

  /** Whether its creator's worker has died. */
  get isOrphan(): boolean {
    return node().cluster.isDead(this.facts[3]);
  }

  /** The node that keeps its outcome. */
  get home(): number {
    return this.isOrphan ? this.host : this.facts[3];
  }

  /** It can change until `addressOf` has been called. */
  get host(): number {
    return this.facts[2];
  }

  addressOf(port: Serial.DefaultPort | Serial.TakersPort): Address {
    this.offer?.close();
    return { serial: this.serial + port, owner: this.serial, host: this.host };
  }

  /** Its default port's. */
  get address(): Address {
    return this.addressOf(Serial.DefaultPort);
  }

  get name(): RString | null {
    const name = this.facts[4];
    return name === null ? null : (this.nameString ??= freeze(newString(name)));
  }

  get isValueTaken(): boolean {
    return node().cluster.flags.has(this.serial + Serial.ValueTaken);
  }

  /** Whether this is its home, and may be asked for its outcome. A home that has forgotten it answers nil. */
  get isKept(): boolean {
    if (!this.crossed || this.home !== node().index) return false;
    const { outcome } = this;
    if (outcome === null) return this.watched;
    return outcome.ending === Ending.Raised || this.isOrphan || !(this.isValueTaken || isNil(outcome.parcel));
  }

  get hasEnded(): boolean {
    const { cluster } = node();
    return cluster.flags.has(this.serial + Serial.Ended) || cluster.isDead(this.host);
  }

  get defaultPort(): RPort {
    const { serial, owner, host } = this.address;
    return (this.port ??= portFor([serial, 0, owner, this.facts[1], host], 0));
  }
}

export function describeRactor({ facts: [, number, , , name, place] }: RRactor, status: string): string {
  return `#<Ractor:#${[number, name, place, status].filter((part) => part !== null).join(" ")}>`;
}

export type PortFacts = [serial: number, number: number, owner: number, ownerNumber: number, host: number];

/** Only an address. Its messages are in its owner's Inbox. */
export class RPort extends RBasic {
  readonly facts: PortFacts;

  constructor(shape: Shape, facts: PortFacts) {
    super(shape.asFrozen());
    this.facts = facts;
  }

  get serial(): number {
    return this.facts[0];
  }

  /** Its owner's serial. */
  get owner(): number {
    return this.facts[2];
  }

  get host(): number {
    return this.facts[4];
  }

  get fixedSerial(): number {
    return FIRST_OBJECT_SERIAL + this.serial;
  }
}

export class Inbox {
  readonly parcels: Deque<Parcel> = new Deque();
  readonly receivers: WaitList = new WaitList();
  /** The waits that refer to it, woken or not. */
  users: number = 0;
}

/** A Ractor that runs on this node. */
export class Resident {
  readonly ractor: RRactor;
  readonly gvl: Gvl;
  portCount: number = 0;
  /** Its inherited settings, while another Ractor of its worker runs. */
  settings: Value[] | null = null;
  /** Woken by every message and by the end of any Ractor that they select on. */
  readonly selectors: WaitList = new WaitList();
  private inboxes: Map<number, Inbox> | null = null;
  private inboxesAfterSweep: number = 0;

  constructor(ractor: RRactor, gvl: Gvl) {
    this.ractor = ractor;
    this.gvl = gvl;
    gvl.resident = this;
    directory().residents.set(ractor.serial, this);
  }

  /** Idle inboxes are dropped from time to time, so a port that is forgotten costs nothing. */
  inbox(port: number): Inbox {
    const inboxes = (this.inboxes ??= new Map<number, Inbox>());
    let inbox = inboxes.get(port);
    if (inbox !== undefined) return inbox;
    if (inboxes.size > 2 * this.inboxesAfterSweep + 64) {
      for (const [serial, { parcels, users }] of inboxes) if (parcels.size + users === 0) inboxes.delete(serial);
      this.inboxesAfterSweep = inboxes.size;
    }
    inboxes.set(port, (inbox = new Inbox()));
    return inbox;
  }
}

/** The Ractors and ports that one node knows, by serial. */
export const directory = perVM(() => ({
  residents: new SerialMap<Resident>(),
  /** Ractors whose outcome has yet to come here, and at their home those whose outcome another may yet need. */
  kept: new SerialMap<RRactor>(),
  ractors: new WeakTable<RRactor>(),
  ports: new WeakTable<RPort>(),
}));

export function findRactor(serial: number): RRactor | undefined {
  const { residents, kept, ractors } = directory();
  return kept.get(serial) ?? residents.get(serial)?.ractor ?? ractors.get(serial);
}

/** Zero, unless the Ractor or port is of a subclass. */
export function classIdOf(object: RRactor | RPort): number {
  const klass = realClassOf(object);
  return klass.isBuiltin ? 0 : entities().idOf(klass);
}

function shapeFor(classId: number, builtin: string): Shape {
  return (classId === 0 ? classNamed(builtin) : (entities().get(classId) as RClass)).rootShape();
}

export function ractorFor(facts: RactorFacts, classId: number): RRactor {
  return findRactor(facts[0]) ?? new RRactor(shapeFor(classId, "Ractor"), facts);
}

function portFor(facts: PortFacts, classId: number): RPort {
  const { ports } = directory();
  return ports.get(facts[0]) ?? ports.set(facts[0], new RPort(shapeFor(classId, "Ractor::Port"), facts));
}

function markCrossed(ractor: RRactor): RRactor {
  if (ractor.crossed) return ractor;
  // It stays where it is, since nothing may be posted in the middle of packing.
  ractor.offer = null;
  ractor.crossed = true;
  if (ractor.isKept) directory().kept.set(ractor.serial, ractor);
  return directory().ractors.set(ractor.serial, ractor);
}

/** The main Ractor has the first serials and the first number. */
export const mainRactor = perVM(() => {
  const main = ractorFor([0, 1, MAIN_NODE, MAIN_NODE, null, null], 0);
  main.watched ||= node().index === MAIN_NODE;
  return markCrossed(main);
});

export function currentResident(): Resident {
  const gvl = currentThread().gvl;
  return (gvl.resident as Resident | null) ?? new Resident(mainRactor(), gvl);
}

declarePortable(RRactor, {
  kind: "canonical",
  facts: (ractor) => [...markCrossed(ractor).facts, classIdOf(ractor)],
  create: (facts) => markCrossed(ractorFor(facts.slice(0, -1) as RactorFacts, facts.at(-1) as number)),
});

declarePortable(RPort, {
  kind: "canonical",
  facts(port) {
    const { ports } = directory();
    if (ports.get(port.serial) === undefined) ports.set(port.serial, port);
    return [...port.facts, classIdOf(port)];
  },
  create: (facts) => portFor(facts.slice(0, -1) as PortFacts, facts.at(-1) as number),
});
