import { type Element, type Label, as, newElement } from "../list.ts";

/** Threading could go round a cycle of jumps for ever. */
const MAX_HOPS = 1000;

function isMark({ kind }: Element): boolean {
  return kind === "label" || kind === "trace";
}

/** The first instruction or `adjust` from here on. */
function firstInstruction(start: Element | null): Element | null {
  let element = start;
  while (element !== null && isMark(element)) element = element.next;
  return element;
}

/** The same after a branch's label. It gathers the events on the way, which a copy of it has to keep. */
function destinationOf(branch: Element): Element {
  let events = 0;
  let element: Element = branch.target!;
  for (; isMark(element); element = element.next!) events |= element.events;
  if (element.kind !== "adjust") element.events |= events;
  return element;
}

function followJump(branch: Element, jump: Element): boolean {
  // Skipping a jump that starts a line would lose its event.
  if (branch.target === jump.target || jump.events !== 0) return false;
  branch.retarget(jump.target);
  return true;
}

/** `branchif A; jump B; A:` is `branchunless B`, and a branch to where the jump goes is a `pop`. */
function mergeWithBranch(jump: Element, destination: Element): boolean {
  let branch = jump.previous!;
  let isEntered = false;
  for (; branch.previous !== null && isMark(branch); branch = branch.previous) {
    isEntered ||= branch.kind === "label" && (branch as Label).references > 0;
  }
  if (branch.kind !== "branchif" && branch.kind !== "branchunless") return false;
  const branched = destinationOf(branch);
  if (branched === firstInstruction(jump.next)) {
    if (isEntered) return true;
    branch.become(branch.kind === "branchif" ? "branchunless" : "branchif", { target: 0 });
    branch.retarget(jump.target);
    jump.retarget(null);
    jump.remove();
    return true;
  }
  if (branched === destination) {
    branch.become("pop");
    branch.target = null;
  }
  return false;
}

/** Whether a branch is taken on what `source` pushes, or null if only running it would tell. */
function isTaken({ kind }: Element, source: Element): boolean | null {
  switch (source.kind) {
    case "putobject":
      return kind !== "branchnil" && (kind === "branchif") === (as(source, "putobject")!.value !== false);
    case "putstring":
    case "duparray":
      return kind === "branchif";
    case "putnil":
      return kind !== "branchif";
    default:
      return null;
  }
}

function isLandmark(element: Element): boolean {
  return (
    element.kind === "leave" || element.kind === "adjust" || (element.kind === "label" && (element as Label).pinned)
  );
}

/** The peephole optimizations that change the flow of control. It is shown a list's elements in their order. */
export class JumpOptimizer {
  /** The next `leave`, `adjust` or pinned label, once it has been looked for. */
  private landmark: Element | null = null;

  pass(element: Element): void {
    if (element === this.landmark) this.landmark = null;
  }

  /** Removes the code from `first` up to the next label that something else jumps to. */
  removeUnreachable(first: Element | null): boolean {
    if (first === null || (first.kind === "label" && (first as Label).references > 0)) return false;
    // CRuby gives up if it meets any other landmark before the next `leave`, however far off that is.
    for (let element: Element | null = first; element !== null && this.landmark === null; element = element.next) {
      if (isLandmark(element)) this.landmark = element;
    }
    if (this.landmark !== null && this.landmark.kind !== "leave") return false;
    for (let element: Element | null = first; element !== null; element = element.next) {
      if (element.kind === "label" && (element as Label).references > 0) break;
      this.pass(element);
      element.retarget(null);
      element.remove();
      if (element.kind === "leave") break;
    }
    return true;
  }

  jump(jump: Element): void {
    for (let hops = 0; hops < MAX_HOPS; hops++) {
      const destination = destinationOf(jump);
      if (destination === firstInstruction(jump.next)) {
        jump.retarget(null);
        return jump.remove();
      }
      if (destination.kind === "jump" && followJump(jump, destination)) {
        this.removeUnreachable(jump.next);
        continue;
      }
      if (destination.kind === "leave") {
        jump.retarget(null);
        jump.kind = "leave";
        jump.instruction = { op: "leave", line: destination.instruction!.line };
        jump.events = destination.events;
        return void this.removeUnreachable(jump.next);
      }
      if (mergeWithBranch(jump, destination) || !this.removeUnreachable(jump.next)) return;
    }
  }

  /** `isOpaque` says which instructions no rule may look back at. */
  branch(branch: Element, isOpaque: (element: Element) => boolean): void {
    const previous = branch.previous!;
    const keepsValue = previous.kind === "dup";
    for (let hops = 0; hops < MAX_HOPS; hops++) {
      const destination = destinationOf(branch);
      // `a && b && c` would test the same false value again.
      const retest = keepsValue && destination.kind === "dup" ? destination.next! : null;
      const shortcut = destination.kind === "jump" ? destination : retest?.kind === branch.kind ? retest : null;
      if (shortcut === null) break;
      if (!followJump(branch, shortcut)) return;
    }
    const source = keepsValue ? previous.previous! : previous;
    const taken = isOpaque(source) ? null : isTaken(branch, source);
    if (taken === null) return;
    previous.remove();
    if (!taken) {
      branch.retarget(null);
      return branch.remove();
    }
    if (keepsValue) branch.insertAfter(newElement("putnil", branch.instruction!.line));
    branch.become("jump", { target: 0 });
    this.jump(branch);
  }
}
