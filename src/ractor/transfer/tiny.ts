import { RBasic } from "../../object/basic.ts";
import { reserveSerials } from "../../object/describe.ts";
import { RModule } from "../../object/module.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { isFrozenLiteral } from "../../vm/literals.ts";
import { perVM } from "../../vm/state.ts";
import { Group, type Membership, PAGE_MEMBERS, groups } from "./groups.ts";
import { forEachPart, isPlainData, portableOf } from "./portable.ts";
import { partCount } from "./shareable.ts";

/** A tiny graph is packed again each time that it is sent. Each part weighs one, and so do 16 bytes of a String. */
const MAX_WEIGHT = 256;
const OBJECT_WEIGHT = 8;
/** A heavy graph takes more of a page, since its neighbours may keep it alive. */
const WEIGHT_PER_POSITION = 16;

/** Walks a graph as if it were a tree, so that a cycle is too heavy. */
class Scales {
  /** The objects that have no identity yet. */
  readonly unplaced: RBasic[] = [];
  /** The ids of the pages and groups that it keeps alive. */
  readonly anchors: number[] = [];
  weight: number = 0;
  isUnshareable: boolean = false;

  add(object: RBasic, isPlaced: boolean): void {
    this.weight += OBJECT_WEIGHT + (object instanceof RString ? object.byteLength >> 4 : partCount(object));
    if (!(isPlainData(object) || portableOf(object)?.isLight) || object.klass.isSingleton) this.weight += MAX_WEIGHT;
    else if (!object.frozen) this.isUnshareable = true;
    if (this.isDecided) return;
    if (!isPlaced && !this.unplaced.includes(object)) this.unplaced.push(object);
    forEachPart(object, this.part);
  }

  private get isDecided(): boolean {
    return this.isUnshareable || this.weight > MAX_WEIGHT;
  }

  private readonly part = (part: Value): void => {
    if (typeof part === "bigint" && BigInt.asIntN(128, part) !== part) this.weight += MAX_WEIGHT;
    if (!(part instanceof RBasic) || this.isDecided) return;
    if (!isPlainData(part) && (part instanceof RModule || portableOf(part)?.kind === "canonical")) return;
    const group = part.frozen ? groups().membershipOf(part)?.group : undefined;
    if (group !== undefined && !(group instanceof Group && group.logged) && !this.anchors.includes(group.id)) {
      this.anchors.push(group.id);
    }
    if (group === undefined && part instanceof RString && isFrozenLiteral(part)) this.weight += part.byteLength >> 4;
    else if (!(group instanceof Group)) this.add(part, group !== undefined);
  };
}

/** A page that this node is filling. Its graphs all have the same anchors, so none keeps more alive for another's sake. */
interface OpenPage {
  id: number;
  filled: number;
  anchors: readonly number[];
}

const OPEN_PAGES = 8;

/** The latest is first. */
const openPages = perVM((): OpenPage[] => []);

function isSameList(left: readonly number[], right: readonly number[]): boolean {
  return left.length === right.length && left.every((id, at) => id === right[at]);
}

function pageWithRoom(room: number, anchors: readonly number[]): OpenPage {
  const pages = openPages();
  let open = pages.find((page) => isSameList(page.anchors, anchors));
  if (open === undefined && pages.unshift((open = { id: 0, filled: PAGE_MEMBERS, anchors })) > OPEN_PAGES) pages.pop();
  if (open.filled + room > PAGE_MEMBERS) {
    open.id = reserveSerials(PAGE_MEMBERS);
    open.filled = 0;
  }
  return open;
}

/** Puts a frozen object that has never crossed on a Page, with all that it reaches. A large one may be unshareable too. */
export function placeIfTiny(root: RBasic): Membership | "unshareable" | "large" {
  const scales = new Scales();
  scales.add(root, false);
  const { unplaced, anchors, weight } = scales;
  if (scales.isUnshareable) return "unshareable";
  if (weight > MAX_WEIGHT) return "large";
  if (anchors.length > 0 && unplaced.length > 1) {
    // On their holder's page its parts would keep its anchors alive, and a chain of such pages would never end.
    for (const part of unplaced.slice(1)) if (!groups().recognizes(part)) placeIfTiny(part);
    return placeIfTiny(root);
  }
  const room = Math.max(unplaced.length, Math.floor(weight / WEIGHT_PER_POSITION));
  const open = pageWithRoom(room, anchors);
  const position = open.filled;
  const known = groups();
  const page = known.page(open.id, anchors.length === 0);
  for (let index = 0; index < unplaced.length; index++) known.settle(page, position + index, unplaced[index]);
  open.filled += room;
  return { group: page, position };
}
