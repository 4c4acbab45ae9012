import { OutgoingPacket, Packet, Ring } from "../host/ring.ts";
import { young } from "../object/young.ts";
import { Deque } from "../scheduler/deque.ts";
import type { Cluster } from "./cluster.ts";
import { Signal, handlers } from "./protocol.ts";
import { type Group, forEachNeededGroup, groups } from "./transfer/groups.ts";
import { EMPTY_PARCEL, NO_LINKS, type Parcel, integerAt, parcelOf, setWide } from "./transfer/parcel.ts";

/** A packet's words are the signal, the counts of arguments and links, those as wide numbers, and the parcel. */
const HEAD_WORDS = 3;

const LARGE_GROUP_WORDS = 1024;
const MAX_SMALL_PINS = 1024;
const MAX_LARGE_PINS = 16;

/** The groups that one other node is keeping for this one, each with the time of its last use. */
class Pins {
  private readonly used: Map<Group, number> = new Map();
  private readonly limit: number;
  private clock: number = 0;

  constructor(limit: number) {
    this.limit = limit;
  }

  has(group: Group): boolean {
    return this.used.has(group);
  }

  use(group: Group): void {
    this.used.set(group, this.clock++);
  }

  /** Once there are too many, forgets all but the latest half and gives their ids. */
  evict(): number[] | null {
    if (this.used.size <= this.limit) return null;
    const stale = [...this.used].sort((left, right) => right[1] - left[1]).slice(this.limit / 2);
    for (const [group] of stale) this.used.delete(group);
    return stale.map(([group]) => group.id);
  }
}

class Peer {
  readonly ring: Ring;
  /** A stream of small groups must not push out a large one. */
  readonly smallPins: Pins = new Pins(MAX_SMALL_PINS);
  readonly largePins: Pins = new Pins(MAX_LARGE_PINS);
  /** The groups that this node is keeping for that one. */
  readonly kept: Map<number, Group> = new Map();
  /** Those that it keeps only until the signal that needs them. */
  readonly recent: Group[] = [];

  constructor(ring: Ring) {
    this.ring = ring;
  }

  pinsFor({ parcel }: Group): Pins {
    return parcel.end - parcel.start + parcel.text.length / 8 < LARGE_GROUP_WORDS ? this.smallPins : this.largePins;
  }
}

/**
 * Carries signals between nodes. Each node has one ring for all that it receives, and one backlog for all that it has
 * been unable to write, so if one signal led to another, by any route, every node sees them in that order.
 */
export class Transport {
  readonly inbox: Ring;
  private readonly self: number;
  private readonly cluster: Cluster;
  private readonly beforeReceiving: () => void;
  private readonly peers: (Peer | undefined)[] = [];
  private posts: number = 0;
  private readonly backlog: Deque<{ readonly to: number; readonly packet: OutgoingPacket }> = new Deque();

  constructor(self: number, cluster: Cluster, beforeReceiving: () => void) {
    this.self = self;
    this.cluster = cluster;
    this.beforeReceiving = beforeReceiving;
    this.inbox = new Ring(cluster.memory.rings, self);
  }

  get hasBacklog(): boolean {
    return this.backlog.size > 0;
  }

  isDrained(node: number): boolean {
    return this.peer(node).ring.isEmpty;
  }

  breakLocksOf(dead: number): void {
    for (let node = 0; node < this.cluster.nodeCount; node++) this.peer(node).ring.breakLockOf(dead);
  }

  post(to: number, signal: Signal, args: readonly number[], parcel: Parcel): void {
    if (parcel.links.length === 0) return this.write(to, signal, args, parcel);
    const peer = this.peer(to);
    const post = ++this.posts;
    const isThere = (group: Group): boolean =>
      group.logged || group.lastPost === post || peer.pinsFor(group).has(group);
    for (const group of parcel.links) if (peer.pinsFor(group).has(group)) peer.pinsFor(group).use(group);
    forEachNeededGroup(parcel.links, isThere, (group) => {
      // Most small groups are one message, and are never sent again.
      const isPinned = group.lastPost !== 0 || peer.pinsFor(group) === peer.largePins;
      if (isPinned) peer.pinsFor(group).use(group);
      group.lastPost = post;
      this.write(to, Signal.Group, [group.id, Number(isPinned)], group.parcel);
    });
    this.write(to, signal, args, parcel);
    for (const released of [peer.smallPins.evict(), peer.largePins.evict()]) {
      if (released !== null) this.write(to, Signal.Release, released, EMPTY_PARCEL);
    }
  }

  /** Writes what there is room for, and handles what has arrived. */
  exchange(): void {
    while (this.backlog.size > 0) {
      const { to, packet } = this.backlog.first;
      if (!this.cluster.isDead(to) && !this.peer(to).ring.write(this.self, packet)) break;
      this.backlog.shift();
    }
    this.inbox.drain(this.receive);
  }

  private peer(index: number): Peer {
    return (this.peers[index] ??= new Peer(new Ring(this.cluster.memory.rings, index)));
  }

  private write(to: number, signal: Signal, args: readonly number[], parcel: Parcel): void {
    const { links } = parcel;
    const head = new Packet(HEAD_WORDS + 2 * (args.length + links.length), "");
    const { words, start } = head;
    words[start] = signal;
    words[start + 1] = args.length;
    words[start + 2] = links.length;
    let at = start + HEAD_WORDS;
    for (let index = 0; index < args.length; index++, at += 2) setWide(words, at, args[index]);
    for (let index = 0; index < links.length; index++, at += 2) setWide(words, at, links[index].id);
    const packet = new OutgoingPacket(head, parcel);
    if (this.backlog.size > 0 || !this.peer(to).ring.write(this.self, packet)) this.backlog.push({ to, packet });
  }

  private readonly receive = young((sender: number, packet: Packet): void => {
    const { words, start } = packet;
    const signal: Signal = words[start];
    const args = numbersAt(words, start + HEAD_WORDS, words[start + 1]);
    const linksAt = start + HEAD_WORDS + 2 * args.length;
    const linkCount = words[start + 2];
    this.beforeReceiving();
    const links = linkCount === 0 ? NO_LINKS : numbersAt(words, linksAt, linkCount).map((id) => groups().find(id)!);
    const parcel = parcelOf(packet, links, linksAt + 2 * linkCount - start);
    if (signal === Signal.Group) {
      const group = groups().receive(args[0], parcel);
      if (args[1] === 1) this.peer(sender).kept.set(group.id, group);
      else this.peer(sender).recent.push(group);
    } else if (signal === Signal.Release) {
      for (const id of args) this.peer(sender).kept.delete(id);
    } else {
      if (links !== NO_LINKS) this.peer(sender).recent.length = 0;
      handlers[signal](sender, args, parcel);
    }
  });
}

function numbersAt(words: Int32Array, at: number, count: number): number[] {
  if (count === 2) return [integerAt(words, at), integerAt(words, at + 2)];
  const numbers: number[] = [];
  for (let index = 0; index < count; index++) numbers.push(integerAt(words, at + 2 * index));
  return numbers;
}
