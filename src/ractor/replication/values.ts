import type { Value } from "../../object/value.ts";
import { perVM } from "../../vm/state.ts";
import { type Group, forEachNeededGroup, groups } from "../transfer/groups.ts";
import { packResult } from "../transfer/pack.ts";
import type { Parcel } from "../transfer/parcel.ts";
import { unpack } from "../transfer/unpack.ts";

/** A parcel as JSON, with its links by id. */
export type ValueRecord = readonly [words: readonly number[], start: number, text: string, links: readonly number[]];

export type GroupRecord = readonly [id: number, parcel: ValueRecord];

/** A node that starts late reads the whole log, so every node keeps the groups in it for good. */
const loggedGroups = perVM(() => new Map<number, Group>());

function keep(group: Group): void {
  group.logged = true;
  loggedGroups().set(group.id, group);
}

function describeParcel({ words, start, text, links }: Parcel): ValueRecord {
  return [words, start, text, links.map((link) => link.id)];
}

function reviveParcel([words, start, text, links]: ValueRecord): Parcel {
  return { words, start, text, links: links.map((id) => loggedGroups().get(id)!) };
}

/** The groups of the values that have been described since the last entry of the log. */
export const unloggedGroups = perVM((): GroupRecord[] => []);

/** The value must be shareable. */
export function describeValue(value: Value): ValueRecord {
  const parcel = packResult(value);
  forEachNeededGroup(
    parcel.links,
    (group) => group.logged,
    (group) => {
      keep(group);
      unloggedGroups().push([group.id, describeParcel(group.parcel)]);
    },
  );
  return describeParcel(parcel);
}

export function reviveGroup([id, parcel]: GroupRecord): void {
  keep(groups().receive(id, reviveParcel(parcel)));
}

export function reviveValue(record: ValueRecord): Value {
  return unpack(reviveParcel(record));
}
