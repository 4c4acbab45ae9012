import type { Frame, Place } from "../../vm/frame.ts";
import { PackedFrame } from "../../vm/packed-frame.ts";
import type { Account } from "./account.ts";

export const MAX_DEPTH = 256;
/** Of nodes and of tallies, each. */
export const MAX_STACKS = 100_000;

/** One account's time at one stack. */
export class Tally {
  readonly account: Account;
  readonly node: StackNode;
  running: number = 0;
  stalled: number = 0;
  suspended: number = 0;
  blame: number = 0;

  constructor(account: Account, node: StackNode) {
    this.account = account;
    this.node = node;
  }
}

/** Frames link outwards, so the tree grows from the innermost call, and a stack is found without being copied. */
export class StackNode {
  readonly id: number;
  readonly place: Place | null;
  readonly callee: StackNode | null;
  /** The last one found spares most lookups in the Map. */
  latestCaller: StackNode | null = null;
  callers: Map<Place, StackNode> | null = null;

  constructor(id: number, place: Place | null, callee: StackNode | null) {
    this.id = id;
    this.place = place;
    this.callee = callee;
  }

  /** Innermost first. */
  get places(): Place[] {
    const places = [];
    for (let node = this as StackNode; node.place !== null; node = node.callee!) places.push(node.place);
    return places.reverse();
  }
}

/** Every stack that a recording has seen, unresolved until the end. */
export class StackTable {
  readonly root: StackNode = new StackNode(0, null, null);
  readonly nodes: StackNode[] = [this.root];
  isFull: boolean = false;
  isCut: boolean = false;
  private tallyCount: number = 0;

  find(top: Frame | null): StackNode {
    let node = this.root;
    for (let frame = top, depth = 0, place; frame !== null;) {
      // As in `drive`, the commonest frame has a branch to itself, where V8 need not look its properties up.
      if (frame instanceof PackedFrame) {
        const packed: PackedFrame = frame;
        place = packed.place;
        frame = packed.caller;
      } else {
        place = frame.place;
        frame = frame.caller;
      }
      if (place === null) continue;
      const caller = node.latestCaller?.place === place ? node.latestCaller : this.callerOf(node, place);
      if (caller === node) break;
      node = caller;
      if (++depth < MAX_DEPTH) continue;
      this.isCut = true;
      break;
    }
    return node;
  }

  /** Once the table is full it gives `node` itself, so a new stack loses its outer frames and keeps its line. */
  callerOf(node: StackNode, place: Place): StackNode {
    let caller = node.callers?.get(place);
    if (caller === undefined) {
      if (this.nodes.length >= MAX_STACKS) this.isFull = true;
      if (this.nodes.length >= (node.callee?.callee ? MAX_STACKS : 2 * MAX_STACKS)) return node;
      this.nodes.push((caller = new StackNode(this.nodes.length, place, node)));
      (node.callers ??= new Map()).set(place, caller);
    }
    return (node.latestCaller = caller);
  }

  tally(account: Account, node: StackNode): Tally {
    let tally = account.tallies.get(node);
    if (tally !== undefined) return tally;
    if (this.tallyCount >= MAX_STACKS && node !== this.root) {
      this.isFull = true;
      return this.tally(account, this.root);
    }
    this.tallyCount++;
    account.tallies.set(node, (tally = new Tally(account, node)));
    return tally;
  }
}
