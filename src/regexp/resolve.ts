import type { ByteString } from "../encoding/text.ts";
import {
  childrenOf,
  fixedLength,
  type Group,
  isCapture,
  type Look,
  type Node,
  PatternError,
  type Reference,
  someNode,
  type Tree,
} from "./tree.ts";

/** Numbers the groups, binds each reference to them, and makes the checks that need the whole pattern. */
export function resolve(root: Node, parsed: readonly Group[]): Pick<Tree, "groups" | "names"> {
  const named = parsed.filter((group) => group.name !== null);
  const whole: Group = { type: "group", index: 0, name: null, body: root };
  const groups = [whole, ...(named.length > 0 ? named : parsed)];
  const names = new Map<ByteString, number[]>();
  groups.forEach((group, index) => {
    group.index = index;
    if (group.name !== null) names.set(group.name, [...(names.get(group.name) ?? []), index]);
  });

  const lookBehinds: Look[] = [];
  const called = new Set<Group>();
  someNode(root, (node) => {
    if ("to" in node) node.to.groups = bind(node.to, node.type === "call", groups.length, names);
    if (node.type === "call") called.add(groups[node.to.groups[0]]);
    if (node.type === "look" && node.behind) lookBehinds.push(node);
    return false;
  });
  if (called.size > 0) checkRecursion(called, groups);
  for (const look of lookBehinds) checkLookBehind(look, groups);
  return { groups, names };
}

function bind({ target }: Reference, isCall: boolean, count: number, names: Map<ByteString, number[]>): number[] {
  if (typeof target === "string") {
    const indexes = names.get(target);
    if (indexes === undefined) throw new PatternError(`undefined name <${target}> reference`);
    if (isCall && indexes.length > 1) throw new PatternError(`multiplex definition name <${target}> call`);
    return indexes;
  }
  if (names.size > 0 && target !== 0) throw new PatternError("numbered backref/call is not allowed. (use name)");
  if (target < count && (isCall || target > 0)) return [target];
  throw new PatternError(isCall ? `undefined group <${target}> reference` : "invalid backref number/name");
}

/** The alternatives of a look-behind, which may each have a length of their own. */
export function lookBehindBranches(look: Look): readonly Node[] {
  return look.body.type === "choice" ? look.body.branches : [look.body];
}

function checkLookBehind(look: Look, groups: readonly Group[]): void {
  const isForbidden = (node: Node): boolean =>
    node.type === "atomic" ||
    node.type === "condition" ||
    (node.type === "look" && !node.behind) ||
    (node.type === "anchor" && node.anchor.startsWith("end")) ||
    (look.negated && isCapture(node));
  const varies = (branch: Node): boolean => Number.isNaN(fixedLength(branch, groups));
  if (someNode(look.body, isForbidden) || lookBehindBranches(look).some(varies)) {
    throw new PatternError("invalid pattern in look-behind");
  }
}

/** A called group must have a way to finish, and must consume something before it calls itself. */
function checkRecursion(called: ReadonlySet<Group>, groups: readonly Group[]): void {
  const shortest = new Map<Node, number>();
  const shortestOf = (node: Node): number => {
    if (node.type === "call") return shortest.get(groups[node.to.groups[0]]) ?? Infinity;
    if (node.type === "char" || node.type === "set" || node.type === "grapheme") return 1;
    if (node.type === "repeat" && node.min === 0) return 0;
    const lengths = childrenOf(node).map(shortestOf);
    if (node.type === "choice" || node.type === "condition") return lengths.reduce((a, b) => Math.min(a, b));
    const total = lengths.reduce((a, b) => a + b, 0);
    return total === Infinity ? total : node.type === "look" || node.type === "absent" ? 0 : Math.min(total, 1);
  };
  for (let changed = true; changed;) {
    changed = false;
    for (const group of called) {
      const length = shortestOf(group);
      changed ||= length !== shortest.get(group);
      shortest.set(group, length);
    }
  }

  const reachesAtOnce = (node: Node, goal: Group, seen: Set<Group>): boolean => {
    if (node.type === "call") {
      const callee = groups[node.to.groups[0]];
      return callee === goal || (!seen.has(callee) && reachesAtOnce(callee, goal, seen.add(callee)));
    }
    const children = childrenOf(node);
    const consumer = node.type === "sequence" ? children.findIndex((child) => shortestOf(child) > 0) : -1;
    return children.slice(0, consumer < 0 ? undefined : consumer + 1).some((child) => reachesAtOnce(child, goal, seen));
  };
  for (const group of called) {
    if (shortest.get(group) === Infinity || reachesAtOnce(group, group, new Set())) {
      throw new PatternError("never ending recursion");
    }
  }
}
