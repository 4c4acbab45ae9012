import { CallFlag } from "../../bytecode/instruction.ts";
import type { StringLiteral } from "../../bytecode/literal.ts";
import { type Element, as, newElement } from "../list.ts";
import type { Passes } from "./index.ts";
import { JumpOptimizer } from "./jumps.ts";
import { unifiedOpcode } from "./operands.ts";
import { putsString, simpleCall } from "./specialization.ts";

// Peephole optimization: each rule looks at an instruction and its neighbours, and does the same with less.

const HARMLESS_PUSHES: ReadonlySet<string> = new Set([
  "putobject",
  "putnil",
  "putself",
  "putstring",
  "putchilledstring",
  "dup",
  "getlocal",
  "getblockparam",
  "getblockparamproxy",
  "getinstancevariable",
  "duparray",
]);

function stringOf(element: Element): StringLiteral {
  return (element.instruction as { value: StringLiteral }).value;
}

function sameLocal(one: Element | null | undefined, other: Element | null | undefined): boolean {
  const left = as(one, "getlocal") ?? as(one, "setlocal");
  const right = as(other, "setlocal");
  return left !== null && right !== null && left.index === right.index && left.level === right.level;
}

/** `[...].freeze` and `{...}.freeze` */
function foldFreeze(element: Element, op: "opt_ary_freeze" | "opt_hash_freeze", operands: object): boolean {
  const call = simpleCall(element.next);
  if (call?.name !== "freeze" || call.argc !== 0) return false;
  element.become(op, { ...operands, call });
  element.next!.remove();
  return true;
}

/** `a, b = c, d` needs no Array. */
function spreadOnStack(array: Element, given: number, wanted: number): void {
  const { line } = array.instruction!;
  array.next!.remove();
  for (let extra = given; extra !== wanted; extra += given > wanted ? -1 : 1) {
    array.previous!.insertAfter(newElement(given > wanted ? "pop" : "putnil", line));
  }
  if (given === 2 && wanted === 2) array.become("swap");
  else array.become("opt_reverse", { count: wanted });
}

function optimizeArray(element: Element): void {
  const count = as(element, "newarray")?.count;
  const values = as(element, "duparray")?.values ?? (count === 0 ? [] : null);
  if (values !== null && foldFreeze(element, "opt_ary_freeze", { values })) return;
  if (element.next?.kind === "splatarray" && !(element.kind === "splatarray" && !as(element, "splatarray")!.copy)) {
    element.next.remove();
  }
  const { kind } = element.next!;
  const expansion = as(element.next, "expandarray");
  if (element.kind === "duparray" && (kind === "concatarray" || kind === "concattoarray" || expansion !== null)) {
    element.become("putobject", { value: { kind: "array", values } });
  } else if (count !== undefined && expansion?.flags === 0) spreadOnStack(element, count, expansion.count);
}

/** The callee of `f(*a, k: 1)` gets a copy of the keywords in any case. */
function shareKeywords(splat: Element): void {
  const hash = splat.next!;
  const pairs = as(hash, "duphash")?.pairs;
  if (pairs === undefined || as(splat, "splatarray")!.copy) return;
  const passesBlock = /^(getlocal|getinstancevariable|getblockparamproxy)$/.test(hash.next!.kind);
  const element = passesBlock ? hash.next!.next : hash.next;
  const send = as(element, "send");
  const flags = send?.call.flags ?? 0;
  if (!(flags & CallFlag.KW_SPLAT_MUT) || ((flags & CallFlag.ARGS_BLOCKARG) !== 0) !== passesBlock) return;
  hash.become("putobject", { value: { kind: "hash", pairs } });
  element!.become("send", { call: { ...send!.call, flags: flags & ~CallFlag.KW_SPLAT_MUT }, block: send!.block });
}

class Peephole {
  /** CRuby has unified an instruction's operands by the time that it looks back at it, and then no rule knows it. */
  private readonly isOpaque: (element: Element) => boolean;
  private readonly jumps: JumpOptimizer = new JumpOptimizer();

  constructor(passes: Passes) {
    this.isOpaque = (element) => passes.operands_unification && unifiedOpcode(element) !== null;
  }

  visit(element: Element): void {
    this.jumps.pass(element);
    switch (element.kind) {
      case "jump":
        return this.jumps.jump(element);
      case "branchif":
      case "branchunless":
      case "branchnil":
        return this.jumps.branch(element, this.isOpaque);
      case "leave":
        return void this.jumps.removeUnreachable(element.next);
      case "pop":
        return this.discard(element);
      case "splatarray":
        shareKeywords(element);
        return optimizeArray(element);
      case "newarray":
      case "duparray":
      case "concatarray":
        return optimizeArray(element);
      case "duphash":
        return void foldFreeze(element, "opt_hash_freeze", { pairs: as(element, "duphash")!.pairs });
      case "newhash":
        if (as(element, "newhash")!.count === 0) foldFreeze(element, "opt_hash_freeze", { pairs: [] });
        return;
      case "newrange":
        return this.foldRange(element);
      case "concatstrings": {
        const outer = as(element.next, "concatstrings");
        if (outer === null) return;
        element.become("concatstrings", { count: as(element, "concatstrings")!.count + outer.count - 1 });
        return element.next!.remove();
      }
      case "dup":
        return this.storeOnce(element);
      case "getlocal": {
        // Assigning a local to itself does nothing.
        const source = element.next?.kind === "dup" ? element.next : element;
        if (!sameLocal(element, source.next)) return;
        source.next!.remove();
        return source.remove();
      }
      case "getblockparam":
        if (element.next?.kind !== "branchif" && element.next?.kind !== "branchunless") return;
        return element.become("getblockparamproxy", { ...element.instruction });
      default:
    }
  }

  private isHarmless(element: Element): boolean {
    return HARMLESS_PUSHES.has(element.kind) && !this.isOpaque(element);
  }

  /** A value that is only popped need not be made. */
  private discard(pop: Element): void {
    const source = pop.previous!;
    const count = (as(source, "newarray") ?? as(source, "concatstrings"))?.count;
    if (this.isHarmless(source)) source.remove();
    else if (source.kind === "concatstrings") source.become("adjuststack", { count });
    else if (count === undefined) return;
    else if (count === 0) source.remove();
    else if (count === 1) source.become("pop");
    else source.become("adjuststack", { count });
    pop.remove();
  }

  private storeOnce(dup: Element): void {
    const store = dup.next!;
    if (store.kind !== "setlocal") return;
    if (sameLocal(store, store.next)) {
      store.remove();
      dup.remove();
    } else if (store.next?.kind === "dup" && sameLocal(store, store.next.next)) {
      store.next.next!.remove();
      store.next.remove();
    }
  }

  private foldRange(range: Element): void {
    const end = range.previous!;
    const begin = end.previous;
    if (!putsString(end) || !putsString(begin)) return;
    const exclusive = as(range, "newrange")!.flags !== 0;
    range.become("putobject", { value: { kind: "range", begin: stringOf(begin!), end: stringOf(end), exclusive } });
    end.remove();
    begin!.remove();
  }
}

export function optimizePeepholes(head: Element, passes: Passes): void {
  const peephole = new Peephole(passes);
  for (let element = head.next; element !== null; element = element.next) peephole.visit(element);
}
