import { Dice } from "../hashing.ts";
import type { Actor } from "./actor.ts";
import { type Choice, Chooser, Occasion, costOf } from "./chooser.ts";
import type { Site } from "./sites.ts";

const MAX_DEPTH = 4;

abstract class RandomChooser extends Chooser {
  protected readonly dice: Dice;
  private readonly budget: number;

  constructor(dice: Dice, budget: number) {
    super();
    this.dice = dice;
    this.budget = budget;
  }

  override insists(): boolean {
    return false;
  }

  protected override pick(choice: Choice): Actor {
    if (!choice.isPromising && !this.insists()) return choice.actor;
    const affordable = choice.options.filter((option) => this.preemptions + costOf(choice, option) <= this.budget);
    return affordable.length === 1 ? affordable[0] : this.draw({ ...choice, options: affordable });
  }

  protected oneOf(actors: readonly Actor[]): Actor {
    return actors[this.dice.below(actors.length)];
  }

  protected abstract draw(choice: Choice): Actor;
}

/**
 * PCT, from Burckhardt et al., "A Randomized Scheduler with Probabilistic Guarantees of Finding Bugs". Threads get
 * random priorities and the highest runs. At a few random choices the running one drops below all, or a timer fires.
 */
class Priorities extends RandomChooser {
  private readonly priorities: number[] = [];
  private readonly drops: Set<number>;
  private readonly firings: Set<number>;
  private extreme: number = 1;

  constructor(dice: Dice, budget: number, length: number) {
    super(dice, budget);
    const moments = (count: number): Set<number> => new Set(Array.from({ length: count }, () => dice.below(length)));
    this.drops = moments(dice.below(MAX_DEPTH + 1));
    this.firings = moments(dice.below(3));
  }

  protected override draw({ actor, occasion, options }: Choice): Actor {
    if (occasion === Occasion.Pass || this.drops.has(this.choices)) this.priorities[actor.id] = -this.extreme++;
    const sleepers = options.filter((option) => option.isBlocked);
    if (sleepers.length > 0 && this.firings.has(this.choices)) {
      const sleeper = this.oneOf(sleepers);
      this.priorities[sleeper.id] = this.extreme++;
      return sleeper;
    }
    const priorityOf = ({ id, isBlocked }: Actor): number =>
      isBlocked ? -Infinity : (this.priorities[id] ??= this.dice.fraction());
    return options.reduce((best, option) => (priorityOf(option) > priorityOf(best) ? option : best));
  }
}

/**
 * After Yuan et al., "Partial Order Aware Concurrency Sampling". A thread draws a new priority for each thing that it
 * does, so one that draws a low one stays behind for long, at any number of places in one run.
 */
class Sampling extends RandomChooser {
  private readonly priorities: number[] = [];
  private readonly redraws: number = [0, 0.03, 0.15][this.dice.below(3)];
  private readonly timerWeight: number = this.dice.fraction() ** 2;

  protected override draw({ actor, options }: Choice): Actor {
    const { dice, priorities } = this;
    let [best, highest] = [options[0], -1];
    for (const option of options) {
      if (option === actor || dice.fraction() < this.redraws) priorities[option.id] = dice.fraction();
      const priority = (priorities[option.id] ??= dice.fraction()) * (option.isBlocked ? this.timerWeight : 1);
      if (priority > highest) [best, highest] = [option, priority];
    }
    return best;
  }
}

/** Preempts by chance, and then runs any other thread. */
class Walk extends RandomChooser {
  private readonly chance: (site: Site) => number;

  constructor(dice: Dice, budget: number, chance: (site: Site) => number) {
    super(dice, budget);
    this.chance = chance;
  }

  protected override draw(choice: Choice): Actor {
    const { actor, options } = choice;
    if (this.dice.fraction() < this.chance(actor.site)) return this.oneOf(options.slice(1));
    return this.oneOf(options.filter((option) => costOf(choice, option) === 0));
  }
}

/** The same at every switch point, which finds what depends on state that no access shows. */
class BlindWalk extends Walk {
  override insists(): boolean {
    return true;
  }
}

/** A busy loop must not draw the preemptions away from the code that runs once. */
function favouringRareSites(base: number): (site: Site) => number {
  const visits = new Map<Site, number>();
  return (site) => {
    visits.set(site, (visits.get(site) ?? 0) + 1);
    return base / visits.get(site)!;
  };
}

export function randomChooser(seed: number, budget: number, length: number): Chooser {
  const dice = new Dice(~seed);
  const kind = dice.below(12);
  const depth = 1 + dice.below(MAX_DEPTH + 2);
  if (kind < 3) return new Priorities(dice, budget, length);
  if (kind < 6) return new Sampling(dice, budget);
  if (kind < 9) return new Walk(dice, budget, () => (kind === 6 ? depth / length : depth / 12));
  if (kind < 11) return new Walk(dice, budget, favouringRareSites(depth / 12));
  return new BlindWalk(dice, budget, favouringRareSites(depth / 40));
}
