import { reserveSerials } from "../../object/describe.ts";
import { RProc } from "../../vm/proc.ts";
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
  /** Null until it is unpacked. One that is on a Page as well belongs to that. */
  members: object[] | null = null;
  /** Whether it is in the replication log, so that every node has it for good. */
  logged: boolean = false;
  /** The number of the last post from this node that carried it, or zero. */
  lastPost: number = 0;
}

export interface Membership {
  readonly group: Group | Page;
  readonly position: number;
}

/**
 * Tiny shareable objects, which are packed whole into every parcel that has them, each with its page's id and its
 * position. A node that has the object already drops the copy.
 *
 * Any member keeps its page alive, as with a Group. V8 frees what a WeakRef reaches only in a full collection, so a
 * stream of messages must leave little behind, and they share pages.
 */
export class Page {
  /** Also the serial number of its first member. */
  readonly id: number;
  /** Its members refer to no other page, and to no group that could be freed. */
  readonly isSelfContained: boolean;
  /** It has gaps for those that have not reached this node. */
  readonly members: (object | undefined)[] = [];

  constructor(id: number, isSelfContained: boolean) {
    this.id = id;
    this.isSelfContained = isSelfContained;
  }
}

export const PAGE_MEMBERS = 64;
const RECENT_PAGES = 16;

/**
 * After this many members of pages and small groups, the next name their own. A WeakMap is several times slower, but a
 * new property makes V8 tell two kinds of String or Array apart everywhere, which a few constants should not do.
 */
const MAX_UNMARKED = 4096;

interface Member {
  sharedIn?: Group | Page;
}

/** Smaller groups are searched for a member's position. */
const LARGE_MEMBERS = 32;
const MAX_UNINDEXED = 64;
/** Indexing a member takes about as long as this many searches pass over it. */
const SEARCHES_PER_INDEXING = 256;

/** The groups that one node knows. */
class Groups {
  private readonly groups: WeakTable<Group> = new WeakTable();
  private readonly pages: WeakTable<Page> = new WeakTable();
  private readonly recentPages: (Page | null)[] = Array<Page | null>(RECENT_PAGES).fill(null);
  private readonly memberships: WeakMap<object, Group | Page | Membership> = new WeakMap();
  /** Indexing a large group costs as much as unpacking it, and most nodes never send its members on. */
  private unindexed: Group[] = [];
  private searches: number = 0;
  private smallCount: number = 0;

  find(id: number): Group | undefined {
    return this.groups.get(id);
  }

  /** Completes a group that this node has packed. */
  found(group: Group, parcel: Parcel, members: object[]): void {
    this.enter(group, reserveSerials(members.length), parcel);
    this.setMembers(group, members);
  }

  /** The group with this id, which is a new one only if the node has none. */
  receive(id: number, parcel: Parcel): Group {
    return this.find(id) ?? this.enter(new Group(), id, parcel);
  }

  setMembers(group: Group, members: object[]): void {
    if (members.length < LARGE_MEMBERS) {
      // A slice has no spare room.
      group.members = members.slice();
      for (const member of members) if (!this.recognizes(member)) this.mark(member, group);
      return;
    }
    group.members = members;
    this.memberships.set(members[0], group);
    if (this.unindexed.push(group) > MAX_UNINDEXED) this.indexAll();
  }

  /** The page with this id, which is a new one only if the node has none. */
  page(id: number, isSelfContained: boolean): Page {
    const slot = (id / PAGE_MEMBERS) & (RECENT_PAGES - 1);
    const recent = this.recentPages[slot];
    if (recent?.id === id) return recent;
    const page = this.pages.get(id) ?? this.pages.set(id, new Page(id, isSelfContained));
    if (isSelfContained) this.recentPages[slot] = page;
    return page;
  }

  /** The member at that position, which is `object` unless there is one already. */
  settle(page: Page, position: number, object: object): object {
    const known = page.members[position];
    if (known !== undefined) return known;
    this.mark(object, page);
    return (page.members[position] = object);
  }

  /** Quick, but it may miss a member. */
  recognizes(object: object): boolean {
    return (object as Member).sharedIn !== undefined || this.memberships.has(object);
  }

  membershipOf(object: object): Membership | undefined {
    const known = (object as Member).sharedIn ?? this.memberships.get(object);
    if (known instanceof Page || known instanceof Group)
      return { group: known, position: known.members!.indexOf(object) };
    if (known !== undefined || this.unindexed.length === 0) return known;
    for (const group of this.unindexed) {
      const position = group.members!.indexOf(object);
      if (position >= 0) return this.afterSearch({ group, position });
    }
    return this.afterSearch(undefined);
  }

  private afterSearch(membership: Membership | undefined): Membership | undefined {
    if (++this.searches > SEARCHES_PER_INDEXING) this.indexAll();
    return membership;
  }

  private mark(member: object, group: Group | Page): void {
    // A copy of a Proc gets all of its properties.
    if (++this.smallCount > MAX_UNMARKED && !(member instanceof RProc)) (member as Member).sharedIn = group;
    else this.memberships.set(member, group);
  }

  private enter(group: Group, id: number, parcel: Parcel): Group {
    group.id = id;
    group.parcel = parcel;
    return this.groups.set(id, group);
  }

  private indexAll(): void {
    for (const group of this.unindexed) {
      group.members!.forEach((member, position) => {
        if (!this.memberships.has(member)) this.memberships.set(member, { group, position });
      });
    }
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
