import { mix } from "../hashing.ts";
import { type Branch, OPTION_SIZE, type Stint, type Switch } from "../schedule.ts";
import type { Actor } from "./actor.ts";
import type { ControlledScheduler } from "./scheduler.ts";
import { isInTimeout } from "./sites.ts";

export const enum Occasion {
  /** The thread could go on. */
  Point,
  /** It gave way, so the next in line is due. */
  Pass,
  /** It waits or has ended, and any thread that is ready could be next. */
  Stop,
}

export interface Choice {
  readonly actor: Actor;
  readonly occasion: Occasion;
  /** The default comes first. One that is blocked stands for its timer. */
  readonly options: readonly Actor[];
  /** False at a switch point that has never been followed by anything that another thread could notice. */
  readonly isPromising: boolean;
}

/** In preemptions. Timeout's thread has to run before it has a timer, and that and the firing count as one. */
export function costOf({ actor, occasion, options }: Choice, option: Actor): number {
  const isFree = option.isReady || (option === actor && isInTimeout(actor.site));
  return option === options[0] || (occasion === Occasion.Stop && isFree) ? 0 : 1;
}

/** A run that never ends has any number of stints, and only the first tell how it came to that. */
const MAX_STINTS = 20_000;
const SPARE_STINTS = 30;

/** Decides who runs next, and keeps the record that repeats its decisions. */
export abstract class Chooser {
  readonly made: Switch[] = [];
  preemptions: number = 0;
  choices: number = 0;
  private readonly allStints: Stint[] = [{ thread: 0, until: Infinity, firesTimer: false }];
  private stintsToLastSwitch: number = 1;

  get stints(): Stint[] {
    return this.allStints.slice(0, this.stintsToLastSwitch + SPARE_STINTS);
  }

  choose(choice: Choice): Actor {
    const { actor, options } = choice;
    const next = this.pick(choice);
    if (options.length > 1 && choice.isPromising) this.choices++;
    if (next !== actor || choice.occasion !== Occasion.Point) this.noteStint(choice, next);
    if (next === options[0]) return next;
    this.stintsToLastSwitch = this.allStints.length;
    this.made.push([actor.id, actor.step, next.id]);
    this.preemptions += costOf(choice, next);
    return next;
  }

  /** Whether it wants the choice at the thread's present step, even if that does not seem to matter. */
  abstract insists(actor: Actor): boolean;

  /** The thread's last choice has turned out to matter. */
  keep(_actor: Actor): void {}

  /** The one that it is about to have does. */
  keepNext(): void {}

  protected abstract pick(choice: Choice): Actor;

  private noteStint({ actor, occasion }: Choice, next: Actor): void {
    const stints = this.allStints;
    if (stints.length > MAX_STINTS) return;
    if (occasion === Occasion.Point) stints.push({ ...stints.pop()!, until: actor.points });
    stints.push({ thread: next.id, until: Infinity, firesTimer: next.isBlocked });
  }
}

/** Makes the given switches, passing over any that has become impossible, and otherwise takes the default. */
export class Follower extends Chooser {
  /** By thread, and then by step. */
  private readonly wanted: (Map<number, number> | undefined)[] = [];
  protected left: number;

  constructor(switches: readonly Switch[]) {
    super();
    for (const [thread, step, next] of switches) (this.wanted[thread] ??= new Map()).set(step, next);
    this.left = switches.length;
  }

  override insists({ id, step }: Actor): boolean {
    return this.left > 0 && this.wanted[id]?.has(step) === true;
  }

  protected override pick({ actor, options }: Choice): Actor {
    if (!this.insists(actor)) return options[0];
    this.left--;
    const next = this.wanted[actor.id]!.get(actor.step);
    return options.find(({ id }) => id === next) ?? options[0];
  }
}

/** The options of one run beyond which the search no longer claims to be exhaustive. */
const MAX_OPTIONS = 5000;

/** Follows a schedule to its end, and from there lists where it could have gone another way. */
export class Brancher extends Follower {
  omitsSurplus: boolean = false;
  private readonly scheduler: ControlledScheduler;
  private readonly budget: number;
  private readonly offered: Branch[] = [];
  private readonly kept: Set<Branch> = new Set();
  private readonly costly: Set<Branch> = new Set();
  private optionCount: number = 0;
  private keepsNext: boolean = false;

  constructor(switches: readonly Switch[], budget: number, scheduler: ControlledScheduler) {
    super(switches);
    this.budget = budget;
    this.scheduler = scheduler;
  }

  get branches(): Branch[] {
    return this.offered.filter((branch) => this.kept.has(branch));
  }

  get omitsCostly(): boolean {
    return this.branches.some((branch) => this.costly.has(branch));
  }

  override keep({ pendingBranch }: Actor): void {
    if (pendingBranch !== null) this.kept.add(pendingBranch);
  }

  override keepNext(): void {
    this.keepsNext = true;
  }

  protected override pick(choice: Choice): Actor {
    const { actor, occasion, options } = choice;
    const branch = this.left === 0 && options.length > 1 ? this.offer(choice) : null;
    if (occasion === Occasion.Point) actor.pendingBranch = branch;
    if (branch !== null && (occasion !== Occasion.Point || this.keepsNext)) this.kept.add(branch);
    this.keepsNext = false;
    return super.pick(choice);
  }

  private offer(choice: Choice): Branch | null {
    this.omitsSurplus = this.optionCount > MAX_OPTIONS;
    if (this.omitsSurplus) return null;
    // Sums, since the order of the threads does not matter. Two of them make 52 bits.
    let [low, high] = [0, 0];
    for (const { stateHash } of this.scheduler.actors) {
      low = (low + stateHash) | 0;
      high = (high + mix(stateHash, 1)) | 0;
    }
    const branch: Branch = { thread: choice.actor.id, step: choice.actor.step, options: [] };
    for (const option of choice.options) {
      const cost = costOf(choice, option);
      // Another idle turn of a loop that only waits would change nothing.
      if (
        cost > 0 &&
        ((option.isSpinning && (option.isBlocked || option === choice.actor)) ||
          (choice.occasion === Occasion.Pass && choice.actor.isSpinning))
      )
        continue;
      const key = (mix(high, option.hash) >>> 12) * 2 ** 32 + (mix(low, option.hash) >>> 0);
      if (cost <= this.budget) branch.options.push(option.id, cost, key);
      else this.costly.add(branch);
    }
    this.optionCount += branch.options.length / OPTION_SIZE;
    this.offered.push(branch);
    return branch;
  }
}
