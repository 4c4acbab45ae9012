import { Packet } from "../../host/ring.ts";
import type { Value } from "../../object/value.ts";
import { perVM } from "../../vm/state.ts";
import { type Group, forEachNeededGroup, groups } from "../transfer/groups.ts";
import { packResult } from "../transfer/pack.ts";
import { type Parcel, parcelOf } from "../transfer/parcel.ts";
import { unpack } from "../transfer/unpack.ts";

/** A parcel as JSON, with its words in Base64 and its links by id. */
export type ValueRecord = readonly [length: number, words: string, text: string, links: readonly number[]];

export type GroupRecord = readonly [id: number, parcel: ValueRecord];

/** A node that starts late reads the whole log, so every node keeps the groups in it for good. */
const loggedGroups = perVM(() => new Map<number, Group>());

function keep(group: Group): void {
  group.logged = true;
  loggedGroups().set(group.id, group);
}

function bytesOf({ words, start, end }: Parcel): Buffer {
  return Buffer.from(words.buffer, 4 * start, 4 * (end - start));
}

function describeParcel(parcel: Parcel): ValueRecord {
  const { start, end, text, links } = parcel;
  return [end - start, bytesOf(parcel).toString("base64"), text, links.map((link) => link.id)];
}

function reviveParcel([length, words, text, ids]: ValueRecord): Parcel {
  const links = ids.map((id) => loggedGroups().get(id)!);
  const parcel = parcelOf(new Packet(length, text), links);
  bytesOf(parcel).write(words, "base64");
  return parcel;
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
