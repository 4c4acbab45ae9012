import { RBasic } from "../../object/basic.ts";
import { RModule } from "../../object/module.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { isFrozenLiteral } from "../../vm/literals.ts";
import { Group, type Membership, groups } from "./groups.ts";
import { forEachPart, isPlainData, portableOf } from "./portable.ts";
import { partCount } from "./shareable.ts";

/** In words, roughly. A tiny graph is packed again each time that it is sent, and may outlive its use on a common Page. */
const MAX_WEIGHT = 256;
const OBJECT_WEIGHT = 8;

/** Walks a graph as if it were a tree, so that a cycle is too heavy. */
class Scales {
  /** The objects that have no identity yet. */
  readonly unplaced: RBasic[] = [];
  isSelfContained: boolean = true;
  weight: number = 0;

  add(object: RBasic, isPlaced: boolean): void {
    this.weight += OBJECT_WEIGHT + (object instanceof RString ? object.byteLength >> 2 : partCount(object));
    if (!object.frozen || object.klass.isSingleton || !(isPlainData(object) || portableOf(object)?.isLight)) {
      this.weight += MAX_WEIGHT;
    }
    if (this.weight > MAX_WEIGHT) return;
    if (!isPlaced && !this.unplaced.includes(object)) this.unplaced.push(object);
    forEachPart(object, this.part);
  }

  private readonly part = (part: Value): void => {
    this.weight += typeof part === "bigint" && BigInt.asIntN(128, part) !== part ? MAX_WEIGHT : 1;
    if (!(part instanceof RBasic) || this.weight > MAX_WEIGHT) return;
    if (!isPlainData(part) && (part instanceof RModule || portableOf(part)?.kind === "canonical")) return;
    const group = part.frozen ? groups().membershipOf(part)?.group : undefined;
    if (group instanceof Group) {
      this.isSelfContained &&= group.logged;
    } else if (group === undefined && part instanceof RString && isFrozenLiteral(part)) {
      this.weight += part.byteLength >> 2;
    } else {
      this.isSelfContained &&= group === undefined;
      this.add(part, group !== undefined);
    }
  };
}

/** Puts a frozen object that has never crossed on a Page, with all that it reaches, if that is shareable and tiny. */
export function placeIfTiny(root: RBasic): Membership | undefined {
  const scales = new Scales();
  scales.add(root, false);
  if (scales.weight > MAX_WEIGHT) return undefined;
  groups().place(scales.unplaced, scales.isSelfContained);
  return groups().membershipOf(root);
}
