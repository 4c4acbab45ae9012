import type { Encoding } from "../encoding/encoding.ts";
import type { ByteString } from "../encoding/text.ts";
import { anyChar, type CharSet, rangeSet } from "./char-set.ts";
import { ANY_BYTE, type FirstBytes, maskToTable, literalPrefix } from "./first-bytes.ts";
import { CompiledSet, GROUP_WIDTH, Op, PENDING, type Program, UNBOUNDED, WIDTH } from "./program.ts";
import { lookBehindBranches } from "./resolve.ts";
import {
  type Anchor,
  childrenOf,
  fixedLength,
  type Group,
  isCapture,
  isNullable,
  type Look,
  type Node,
  type Repeat,
  someNode,
  type Tree,
} from "./tree.ts";

/** A counted repeat is written out up to this many nodes, since failures inside a counting loop cannot be remembered. */
const MAX_UNROLLED = 2000;

const ANCHOR_OPS: Readonly<Record<Anchor, Op>> = {
  lineStart: Op.LineStart,
  lineEnd: Op.LineEnd,
  start: Op.Start,
  end: Op.End,
  endOfLastLine: Op.EndOfLastLine,
  searchStart: Op.SearchStart,
};

export function compile(tree: Tree, encoding: Encoding, firstBytes: FirstBytes): Program {
  return new Compiler(tree, encoding, firstBytes).program();
}

function isRun({ body, greedy }: Repeat): boolean {
  return greedy && (body.type === "set" || body.type === "char");
}

function copiesOf({ min, max }: Repeat): number {
  return Math.max(1, max === Infinity ? min : max);
}

function unrolledSize(node: Node): number {
  const size = childrenOf(node).reduce((sum, child) => sum + unrolledSize(child), 1);
  return node.type === "repeat" && !isRun(node) ? size * copiesOf(node) : size;
}

function capturesOutsideLooks(node: Node): boolean {
  return isCapture(node) || (node.type !== "look" && childrenOf(node).some(capturesOutsideLooks));
}

class Compiler {
  private readonly code: number[] = [];
  private readonly strings: ByteString[] = [];
  private readonly sets: CompiledSet[] = [];
  private readonly setIndexes = new Map<CharSet, number>();
  private readonly guards: Uint8Array[] = [];
  private readonly guardIndexes = new Map<bigint, number>();
  private readonly lists: (readonly number[])[] = [];
  private registerCount: number;
  private memoCount = 0;
  /** Whether failure here follows from the instruction and the position alone. */
  private memoizable: boolean;
  /** The registers that the subroutine being compiled changes, other than finished captures. */
  private locals: number[] = [];
  private readonly called = new Set<number>();
  private readonly calls: [at: number, group: number][] = [];

  constructor(
    private readonly tree: Tree,
    private readonly encoding: Encoding,
    private readonly firstBytes: FirstBytes,
  ) {
    this.registerCount = tree.groups.length * GROUP_WIDTH;
    this.memoizable = !someNode(tree.root, (node) => "to" in node);
    someNode(tree.root, (node) => {
      if (node.type === "call") this.called.add(node.to.groups[0]);
      return false;
    });
  }

  program(): Program {
    this.node(this.tree.root);
    this.emit(Op.Match);
    const subroutines = new Map<number, [entry: number, locals: number]>();
    for (const index of this.called) {
      subroutines.set(index, [this.here, this.lists.push((this.locals = [])) - 1]);
      this.capture(this.tree.groups[index]);
      this.emit(Op.Return);
    }
    for (const [at, index] of this.calls) [this.code[at + 1], this.code[at + 2]] = subroutines.get(index)!;
    const followers: Uint8Array[] = [];
    for (let at = 0; at < this.here; at += WIDTH) {
      const op = this.opAt(at);
      const next = op === Op.Run ? at + WIDTH : op === Op.Skip ? at + 2 * WIDTH : -1;
      followers.push(this.bytesThatStart(next));
      if (op === Op.Run && this.isWholeRun(at, followers.at(-1)!)) this.code[at] = Op.WholeRun;
    }
    const leadingRun = this.leadingRun();
    const { encoding, strings, sets, guards, lists, registerCount, memoCount } = this;
    const startBytes = maskToTable(this.firstBytes.of(this.tree.root, ANY_BYTE));
    const code = Int32Array.from(this.code);
    const groupCount = this.tree.groups.length;
    return {
      encoding,
      code,
      strings,
      sets,
      guards,
      followers,
      lists,
      groupCount,
      registerCount,
      memoCount,
      startBytes,
      prefix: encoding.utf8 || encoding.singleByte ? literalPrefix(this.tree.root, encoding) : "",
      leadingRun,
    };
  }

  private opAt(at: number): Op {
    return this.code[at];
  }

  private pastCaptures(at: number): number {
    while (this.opAt(at) === Op.Save || this.opAt(at) === Op.Close) at += WIDTH;
    return at;
  }

  /** Not zero for each byte with which the code at `at` may succeed. */
  private bytesThatStart(at: number): Uint8Array {
    const next = at < 0 ? at : this.pastCaptures(at);
    const [op, operand] = [this.opAt(next), this.code[next + 1]];
    if (op === Op.Set || (op === Op.Run && this.code[next + 2] > 0)) return this.sets[operand].table;
    const byte = op === Op.Byte ? operand : op === Op.Bytes ? this.strings[operand].charCodeAt(0) : -1;
    return this.guards[this.guardOf(byte < 0 ? ANY_BYTE : 1n << BigInt(byte))];
  }

  private isWholeRun(at: number, follower: Uint8Array): boolean {
    const { table } = this.sets[this.code[at + 1]];
    const next = this.opAt(this.pastCaptures(at + WIDTH));
    return next === Op.End || next === Op.Match || follower.every((entry, byte) => entry === 0 || table[byte] === 0);
  }

  private leadingRun(): CompiledSet | null {
    const at = this.pastCaptures(0);
    const isRun = this.opAt(at) === Op.Run || this.opAt(at) === Op.WholeRun;
    return isRun && this.memoizable && this.code[at + 3] === UNBOUNDED ? this.sets[this.code[at + 1]] : null;
  }

  private get here(): number {
    return this.code.length;
  }

  private emit(op: Op, a: number = 0, b: number = 0, c: number = 0, d: number = 0): number {
    return this.code.push(op, a, b, c, d) - WIDTH;
  }

  /** Points an operand of an earlier instruction at the next one. */
  private land(at: number, operand: number = 1): void {
    this.code[at + operand] = this.here;
  }

  private register(): number {
    this.locals.push(this.registerCount);
    return this.registerCount++;
  }

  private memo(): number {
    return this.memoizable ? this.memoCount++ : -1;
  }

  private withoutMemo(emit: () => void): void {
    const memoizable = this.memoizable;
    this.memoizable = false;
    emit();
    this.memoizable = memoizable;
  }

  private set(set: CharSet): number {
    if (!this.setIndexes.has(set)) this.setIndexes.set(set, this.sets.push(new CompiledSet(set, this.encoding)) - 1);
    return this.setIndexes.get(set)!;
  }

  private guard(node: Node | null): number {
    return this.guardOf(node === null ? ANY_BYTE : this.firstBytes.of(node, ANY_BYTE));
  }

  private guardOf(mask: bigint): number {
    if (!this.guardIndexes.has(mask)) this.guardIndexes.set(mask, this.guards.push(maskToTable(mask)) - 1);
    return this.guardIndexes.get(mask)!;
  }

  /** Tries what comes next, which starts with `next` if that is known, before a target to be landed later. */
  private split(next: Node | null): number {
    return this.emit(Op.Split, 0, this.guard(next), this.here + WIDTH, this.memo());
  }

  /** Chooses between a loop's body and its exit. Returns where to write the exit's address. */
  private loopSplit({ body, greedy }: Repeat, bodyAt: number = this.here + WIDTH): number {
    if (greedy) return this.emit(Op.Split, 0, this.guard(body), bodyAt, this.memo()) + 1;
    return this.emit(Op.Split, bodyAt, this.guard(null), 0, this.memo()) + 3;
  }

  private node(node: Node): void {
    switch (node.type) {
      case "char":
        return this.sequence([node]);
      case "set":
        return void this.emit(Op.Set, this.set(node.set));
      case "sequence":
        return this.sequence(node.items);
      case "choice":
        return this.choice(node.branches, true, (branch) => this.node(branch));
      case "repeat":
        return this.repeat(node);
      case "group":
        return node.index > 0 && this.called.has(node.index) ? this.call(node.index) : this.capture(node);
      case "look":
        return this.look(node);
      case "atomic": {
        const mark = this.register();
        this.emit(Op.Mark, mark);
        this.node(node.body);
        return void this.emit(Op.Cut, mark, 0);
      }
      case "absent":
        return this.withoutMemo(() => this.absent(node.body));
      case "anchor":
        return void this.emit(ANCHOR_OPS[node.anchor]);
      case "boundary":
        return void this.emit(Op.Boundary, this.set(node.word), Number(node.negated));
      case "keep":
        return void this.emit(Op.Save, 0);
      case "grapheme":
        return void this.emit(Op.Grapheme);
      case "backref": {
        const groups = this.lists.push(node.to.groups) - 1;
        return void this.emit(Op.Backref, groups, Number(node.fold), Number(node.level !== null), node.level ?? 0);
      }
      case "call":
        return this.call(node.to.groups[0]);
      case "condition": {
        const test = this.emit(Op.IfMatched, this.lists.push(node.to.groups) - 1);
        this.node(node.yes);
        const done = this.emit(Op.Jump);
        this.land(test, 2);
        this.node(node.no);
        return this.land(done);
      }
    }
  }

  private sequence(items: readonly Node[]): void {
    let literal = "";
    const flush = (): void => {
      if (literal.length === 1) this.emit(Op.Byte, literal.charCodeAt(0));
      else if (literal !== "") this.emit(Op.Bytes, this.strings.push(literal) - 1);
      literal = "";
    };
    for (const item of items) {
      const bytes = item.type === "char" ? this.encoding.bytesOf(item.code) : undefined;
      if (bytes !== undefined) {
        literal += bytes;
        continue;
      }
      flush();
      if (item.type === "char") this.emit(Op.Fail);
      else this.node(item);
    }
    flush();
  }

  private choice(branches: readonly Node[], guarded: boolean, emit: (branch: Node) => void): void {
    const jumps = branches.slice(0, -1).map((branch) => {
      const split = this.split(guarded ? branch : null);
      emit(branch);
      const jump = this.emit(Op.Jump);
      this.land(split);
      return jump;
    });
    emit(branches.at(-1)!);
    for (const jump of jumps) this.land(jump);
  }

  private capture({ index, body }: Group): void {
    if (index === 0) return this.node(body);
    this.locals.push(index * GROUP_WIDTH + PENDING);
    this.emit(Op.Save, index * GROUP_WIDTH + PENDING);
    this.node(body);
    this.emit(Op.Close, index * GROUP_WIDTH);
  }

  private call(index: number): void {
    this.calls.push([this.emit(Op.Call), index]);
  }

  private look(look: Look): void {
    const mark = this.register();
    this.emit(Op.Mark, mark);
    const otherwise = look.negated ? this.split(null) : -1;
    if (!look.behind) this.node(look.body);
    else {
      this.choice(lookBehindBranches(look), false, (branch) => {
        this.emit(Op.Back, Math.min(UNBOUNDED, fixedLength(branch, this.tree.groups)));
        this.node(branch);
      });
    }
    this.emit(Op.Cut, mark, 1);
    if (!look.negated) return;
    this.emit(Op.Fail);
    this.land(otherwise);
  }

  /** Before each character, every match of the body from there lowers the limit on how far the run may go. */
  private absent(body: Node): void {
    const limit = this.register();
    this.emit(Op.Store, limit, UNBOUNDED);
    const loop = this.split(body);
    this.node(body);
    this.emit(Op.Limit, limit);
    this.land(loop);
    this.emit(Op.WithinLimit, limit);
    const exit = this.split(null);
    this.emit(Op.Set, this.set(anyChar()));
    this.emit(Op.Jump, loop);
    this.land(exit);
  }

  private repeat(node: Repeat): void {
    const { body, min, max } = node;
    if (isRun(node) && (body.type === "set" || body.type === "char")) {
      const set = body.type === "set" ? body.set : rangeSet([body.code, body.code]);
      return void this.emit(Op.Run, this.set(set), min, Math.min(max, UNBOUNDED), min < max ? this.memo() : -1);
    }
    const exits: number[] = [];
    if (
      copiesOf(node) > 1 &&
      (unrolledSize(node) > MAX_UNROLLED || (min < max && max < Infinity && isNullable(body)))
    ) {
      this.withoutMemo(() => this.countingLoop(node, exits));
    } else if (max === Infinity) {
      for (let i = 1; i < min; i++) this.node(body);
      if (min === 0) exits.push(this.loopSplit(node));
      const top = this.here;
      this.round(body, exits);
      if (body.type === "set") this.emit(Op.Skip, this.set(body.set));
      exits.push(this.loopSplit(node, top));
    } else {
      for (let i = 0; i < max; i++) {
        if (i >= min) exits.push(this.loopSplit(node));
        this.node(body);
      }
    }
    for (const exit of exits) this.land(exit, 0);
  }

  private countingLoop(node: Repeat, exits: number[]): void {
    const counter = this.register();
    this.emit(Op.Store, counter, 0);
    const top = this.emit(Op.Count, counter, node.min, Math.min(node.max, UNBOUNDED));
    exits.push(top + 4, this.loopSplit(node));
    this.round(node.body, exits);
    this.emit(Op.Increment, counter);
    this.emit(Op.Jump, top);
  }

  private round(body: Node, exits: number[]): void {
    if (!isNullable(body)) return this.node(body);
    const mark = this.register();
    this.emit(Op.Mark, mark);
    this.node(body);
    exits.push(this.emit(Op.ExitIfEmpty, mark, 0, Number(capturesOutsideLooks(body))) + 2);
  }
}
