import { perVM } from "../../vm/state.ts";
import { WeakTable } from "../weak-table.ts";
import type { Parcel } from "./parcel.ts";

/**
 * Shareable objects that first crossed together. They never change, so their parcel is made once and unpacked at most
 * once on each node, and after that only the group's id and a position travel.
 *
 * No node owns a group. Any member keeps it alive, so while a node can compare identities it has the one copy. Once
 * a node has dropped every member, nothing there can tell that a later copy is new.
 */
export class Group {
  /** Also the serial number of its first member. The others follow, unless they had one already. */
  id: number = 0;
  parcel!: Parcel;
  /** Null until it is unpacked. */
  members: object[] | null = null;
  /** Whether it is in the replication log, so that every node has it for good. */
  logged: boolean = false;
  /** The number of the last post from this node that carried it, or zero. */
  lastPost: number = 0;
}

export interface Membership {
  readonly group: Group;
  readonly position: number;
}

const MAX_UNINDEXED = 64;
/** Smaller groups are indexed at once. */
const WORTH_POSTPONING = 32;
/** Indexing a member takes about as long as this many searches pass over it. */
const SEARCHES_PER_INDEXING = 256;

/** The groups that one node knows. */
class Groups {
  readonly byId: WeakTable<Group> = new WeakTable();
  private readonly memberships: WeakMap<object, Membership> = new WeakMap();
  /** Indexing a large group costs as much as unpacking it, and most nodes never send its members on. */
  private unindexed: Group[] = [];
  private searches: number = 0;

  /** The group with this id, which is a new one only if the node has none. */
  receive(id: number, parcel: Parcel): Group {
    return this.byId.get(id) ?? this.byId.set(id, Object.assign(new Group(), { id, parcel }));
  }

  /** Call once a group has its members. */
  add(group: Group): void {
    if (group.members!.length < WORTH_POSTPONING) return this.index(group);
    this.memberships.set(group.members![0], { group, position: 0 });
    if (this.unindexed.push(group) > MAX_UNINDEXED) this.indexAll();
  }

  /** Quick, but it may miss a member. */
  recognizes(object: object): boolean {
    return this.memberships.has(object);
  }

  membershipOf(object: object): Membership | undefined {
    const known = this.memberships.get(object);
    if (known !== undefined || this.unindexed.length === 0) return known;
    if (++this.searches > SEARCHES_PER_INDEXING) this.indexAll();
    for (const group of this.unindexed) {
      const position = group.members!.indexOf(object);
      if (position >= 0) return { group, position };
    }
    return this.memberships.get(object);
  }

  private index(group: Group): void {
    const members = group.members!;
    for (let position = 0; position < members.length; position++) {
      this.memberships.set(members[position], { group, position });
    }
  }

  private indexAll(): void {
    for (const group of this.unindexed) this.index(group);
    this.unindexed = [];
    this.searches = 0;
  }
}

export const groups = perVM(() => new Groups());

/** Visits the groups that `links` lead to, each after those that it links to. `visit` makes `isDone` true. */
export function forEachNeededGroup(
  links: readonly Group[],
  isDone: (group: Group) => boolean,
  visit: (group: Group) => void,
): void {
  const work = links.filter((link) => !isDone(link));
  while (work.length > 0) {
    const group = work[work.length - 1];
    const waiting = work.length;
    for (const link of group.parcel.links) if (!isDone(link)) work.push(link);
    if (work.length > waiting) continue;
    work.pop();
    if (!isDone(group)) visit(group);
  }
}
