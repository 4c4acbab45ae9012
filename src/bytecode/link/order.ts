import { Step } from "./flow.ts";

// CRuby puts a loop's test after its body. The JIT needs it first, and wants one backward jump for each loop.

function successors({ next, taken, handler, ensure }: Step): Step[] {
  const found: Step[] = [];
  if (next !== null) found.push(next);
  if (taken !== null) found.push(taken);
  if (handler !== null) found.push(handler.entry);
  if (ensure !== null) found.push(ensure.entry);
  return found;
}

/** The steps that jump back to each loop's header. */
function findLoops(entries: readonly Step[]): Map<Step, Set<Step>> {
  const loops = new Map<Step, Set<Step>>();
  const isOpen = new Map<Step, boolean>();
  const path: { step: Step; remaining: Step[] }[] = [];
  const enter = (step: Step): void => {
    isOpen.set(step, true);
    path.push({ step, remaining: successors(step) });
  };
  for (const entry of entries) {
    if (!isOpen.has(entry)) enter(entry);
    while (path.length > 0) {
      const { step, remaining } = path[path.length - 1];
      const target = remaining.pop();
      if (target === undefined) isOpen.set(path.pop()!.step, false);
      else if (!isOpen.has(target)) enter(target);
      else if (isOpen.get(target)) loops.set(target, (loops.get(target) ?? new Set<Step>()).add(step));
    }
  }
  return loops;
}

/** Leads all of a loop's ways back through one last step, which follows any handler that it starts in. */
function addLatch(header: Step, sources: ReadonlySet<Step>, steps: readonly Step[]): Step {
  const latch = new Step(header.depth, header.line, header.held);
  latch.next = header;
  let last = header.order;
  for (const source of sources) {
    if (source.next === header) source.next = latch;
    if (source.taken === header) source.taken = latch;
    last = Math.max(last, source.order);
  }
  while (last < steps.length && steps[last].held.length > header.held.length) last++;
  // Of two loops that end together, the inner one starts later.
  latch.order = last + 1 / (1 + header.order);
  return latch;
}

/** Puts each step after all that lead to it, apart from loops' backward jumps, and otherwise keeps their order. */
export function headerFirst(steps: readonly Step[], entries: readonly Step[]): readonly Step[] {
  const goesBack = (step: Step, target: Step | null): boolean => target !== null && target.order <= step.order;
  if (!steps.some((step) => goesBack(step, step.next) || goesBack(step, step.taken))) return steps;
  const loops = findLoops(entries);
  const latches = new Set(Array.from(loops, ([header, sources]) => addLatch(header, sources, steps)));
  const forward = (step: Step): Step[] =>
    latches.has(step) ? [] : successors(step).filter((target) => !loops.get(target)?.has(step));
  for (const step of steps) for (const target of forward(step)) target.waiting++;
  const ordered: Step[] = [];
  // Sorted so that the earliest is last.
  const ready = [...new Set(entries)].filter(({ waiting }) => waiting === 0).reverse();
  for (let step; (step = ready.pop()) !== undefined;) {
    ordered.push(step);
    for (const target of forward(step)) {
      if (--target.waiting > 0) continue;
      let position = ready.length;
      while (position > 0 && ready[position - 1].order < target.order) position--;
      ready.splice(position, 0, target);
    }
  }
  return ordered;
}
