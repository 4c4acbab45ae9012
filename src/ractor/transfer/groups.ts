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
  /** Null until it is unpacked. */
  members: object[] | null = null;
  /** Whether it is in the replication log, so that every node has it for good. */
  logged: boolean = false;
  /** The number of the last post from this node that carried it, or zero. */
  lastPost: number = 0;
  page: Page | null = null;
}

export interface Membership {
  readonly group: Group;
  readonly position: number;
}

/**
 * The groups whose ids are in one run of PAGE_SERIALS. They keep one another alive, and so need only one WeakRef, which
 * costs more than sending a small object does. Only tiny groups share a page.
 */
interface Page {
  readonly number: number;
  readonly groups: Group[];
}

const PAGE_SERIALS = 32;
const TINY_BYTES = 256;
const RECENT_PAGES = 8;

function isTiny({ start, end, text, links }: Parcel): boolean {
  return links.length === 0 && 4 * (end - start) + text.length <= TINY_BYTES;
}

/**
 * After this many small groups, the members of the next name their own. A WeakMap is several times slower, but a new
 * property makes V8 tell two kinds of String or Array apart everywhere, which a few shareable constants should not do.
 */
const MAX_UNMARKED = 1024;

interface Member {
  sharedIn?: Group;
}

/** Smaller groups are searched for a member's position. */
const LARGE_MEMBERS = 32;
const MAX_UNINDEXED = 64;
/** Indexing a member takes about as long as this many searches pass over it. */
const SEARCHES_PER_INDEXING = 256;

/** The groups that one node knows. */
class Groups {
  private readonly pages: WeakTable<Page> = new WeakTable();
  private readonly recentPages: (Page | null)[] = Array<Page | null>(RECENT_PAGES).fill(null);
  private readonly memberships: WeakMap<object, Group | Membership> = new WeakMap();
  /** Indexing a large group costs as much as unpacking it, and most nodes never send its members on. */
  private unindexed: Group[] = [];
  private searches: number = 0;
  private smallCount: number = 0;

  find(id: number): Group | undefined {
    return this.page(Math.floor(id / PAGE_SERIALS))?.groups.findLast((group) => group.id === id);
  }

  /** Completes a group that this node has packed. */
  found(group: Group, parcel: Parcel, members: object[]): void {
    const margin = isTiny(parcel) ? 0 : PAGE_SERIALS;
    this.enter(group, reserveSerials(members.length + 2 * margin) + margin, parcel);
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
      const isMarked = ++this.smallCount > MAX_UNMARKED;
      for (let index = 0; index < members.length; index++) {
        // A copy of a Proc gets all of its properties.
        if (isMarked && !(members[index] instanceof RProc)) (members[index] as Member).sharedIn = group;
        else this.memberships.set(members[index], group);
      }
      return;
    }
    group.members = members;
    this.memberships.set(members[0], group);
    if (this.unindexed.push(group) > MAX_UNINDEXED) this.indexAll();
  }

  /** Quick, but it may miss a member. */
  recognizes(object: object): boolean {
    return (object as Member).sharedIn !== undefined || this.memberships.has(object);
  }

  membershipOf(object: object): Membership | undefined {
    const known = (object as Member).sharedIn ?? this.memberships.get(object);
    if (known instanceof Group) return { group: known, position: known.members!.indexOf(object) };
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

  private page(number: number): Page | undefined {
    const recent = this.recentPages[number & (RECENT_PAGES - 1)];
    return recent?.number === number ? recent : this.pages.get(number);
  }

  private enter(group: Group, id: number, parcel: Parcel): Group {
    const number = Math.floor(id / PAGE_SERIALS);
    const page = this.page(number) ?? this.pages.set(number, { number, groups: [] });
    if (isTiny(parcel)) this.recentPages[number & (RECENT_PAGES - 1)] = page;
    group.id = id;
    group.parcel = parcel;
    (group.page = page).groups.push(group);
    return group;
  }

  private indexAll(): void {
    for (const group of this.unindexed) {
      group.members!.forEach((member, position) => this.memberships.set(member, { group, position }));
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
