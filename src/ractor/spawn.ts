import type { Shape } from "../object/shape.ts";
import { scheduler } from "../scheduler/current.ts";
import { Deque } from "../scheduler/deque.ts";
import { scopeOf } from "../vm/env.ts";
import { Closure, type RProc } from "../vm/proc.ts";
import { perVM } from "../vm/state.ts";
import { Gauge } from "./cluster.ts";
import type { Birth } from "./life.ts";
import { node, poolOptions } from "./node.ts";
import { betterWorker, familyOf, leastLoaded } from "./placement.ts";
import { startWorker } from "./pool.ts";
import { Signal } from "./protocol.ts";
import { RRactor, Serial, classIdOf, currentResident, directory } from "./ractor.ts";
import { entities } from "./replication/entities.ts";
import type { Parcel } from "./transfer/parcel.ts";

// A Ractor cannot leave a worker once it has started there. Until then, and while nobody has used its address, it is
// only on offer: its creator may withdraw it and choose again. Whichever of the two first sets the flag Claimed wins.

/** How long a worker has to start a Ractor before its creator looks for a better one. */
const OFFER_MS = 1;
/** Where brief Ractors queue, a delay is more likely a pause of the worker's than a Ractor that runs on. */
const BRIEF_OFFER_MS = 20;
const MAX_REVIEWED = 64;

class Offer {
  readonly dueAt: number;
  private readonly ractor: RRactor;
  private readonly block: RProc;
  private readonly args: Parcel;

  constructor(ractor: RRactor, block: RProc, args: Parcel) {
    this.ractor = ractor;
    this.block = block;
    this.args = args;
    this.dueAt = scheduler().clock.now() + (ractor.family!.briefOn === null ? OFFER_MS : BRIEF_OFFER_MS);
  }

  get isOpen(): boolean {
    return this.ractor.offer === this && !node().cluster.flags.has(this.ractor.serial + Serial.Claimed);
  }

  post(isFinal: boolean): void {
    const here = node();
    const { ractor, block } = this;
    const { host, serial, facts } = ractor;
    ractor.offer = isFinal ? null : this;
    ractor.family!.count(host, 1);
    here.cluster.add(host, Gauge.Residents, 1);
    here.cluster.add(host, Gauge.Arriving, 1);
    if (host !== here.index && here.cluster.claimStart(host)) startWorker(host);
    const code = block instanceof Closure ? entities().idOf(block.code) : 0;
    const scope = block instanceof Closure ? entities().idOf(block.context?.scope ?? scopeOf(block.env)) : 0;
    const birth: Birth = [serial, facts[1], classIdOf(ractor), code, scope, Number(block.isLambda), Number(!isFinal)];
    here.post(host, Signal.Spawn, birth, this.args);
  }

  /** Moves the Ractor if there is a better worker and it has not started. False if there is none. */
  reconsider(): boolean {
    const better = betterWorker(node().cluster, this.ractor.family!, this.ractor.host);
    if (better !== null) this.moveTo(better);
    return better !== null;
  }

  /** The Ractor's address is about to be used. */
  close(): void {
    if (this.isOpen) this.reconsider();
    this.ractor.offer = null;
  }

  private moveTo(worker: number): void {
    const { cluster } = node();
    const { ractor } = this;
    if (!cluster.flags.set(ractor.serial + Serial.Claimed)) return;
    ractor.family!.count(ractor.host, -1);
    ractor.family!.spreadOut();
    cluster.add(ractor.host, Gauge.Residents, -1);
    cluster.add(ractor.host, Gauge.Arriving, -1);
    ractor.facts[2] = worker;
    this.post(true);
  }
}

const offers = perVM(() => {
  const open = new Deque<Offer>();
  let nextReview = 0;
  node().chores.push(() => {
    if (open.size === 0) return Infinity;
    const now = scheduler().clock.now();
    if (now >= nextReview) {
      nextReview = now + OFFER_MS;
      reviewOffers(open, now);
    }
    return open.size === 0 ? Infinity : OFFER_MS;
  });
  return open;
});

function reviewOffers(open: Deque<Offer>, now: number): void {
  for (let left = MAX_REVIEWED, unseen = open.size; left > 0 && unseen > 0; unseen--) {
    const offer = open.shift();
    if (!offer.isOpen) continue;
    left--;
    if (now < offer.dueAt || !offer.reconsider()) open.push(offer);
  }
}

/** Starts a Ractor on a worker. `args` is as Signal.Spawn has it. */
export function spawn(shape: Shape, block: RProc, name: string | null, args: Parcel): RRactor {
  const here = node();
  const { cluster } = here;
  // The main Ractor must be in the directory before any message can come for it.
  currentResident();
  here.replica?.noteSettings();
  const family = familyOf(block instanceof Closure ? block.code : block);
  // Waking a second worker takes longer than a brief Ractor lives (bench/ractors/spawn_many).
  const isBrief = family.briefOn !== null && !cluster.isDead(family.briefOn);
  const { staysLocal } = poolOptions();
  const host = staysLocal ? here.index : isBrief ? family.briefOn! : leastLoaded(cluster, family);
  const serial = cluster.takeSerials(Serial.Count);
  const ractor = new RRactor(shape, [serial, cluster.nextRactorNumber(), host, here.index, name, family.place]);
  ractor.family = family;
  ractor.watched = true;
  directory().kept.set(serial, ractor);
  const offer = new Offer(ractor, block, args);
  offer.post(staysLocal);
  if (!staysLocal) offers().push(offer);
  return ractor;
}
