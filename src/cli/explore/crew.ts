import { TaskPool } from "../../host/task-pool.ts";
import { newCursor, performRound, performShare } from "../../lab/explore/perform.ts";
import type { Outcome, Round } from "../../lab/explore/schedule.ts";
import { ScriptStage } from "./stage.ts";

/** A search that ends sooner than this is not worth starting workers for. */
const SOLO_MS = 100;

export interface Share {
  readonly args: readonly string[];
  readonly round: Round;
  readonly cursor: Int32Array;
}

export type Done = [index: number, outcome: Outcome | undefined][];

/** Does rounds on this thread and on workers. Each takes the next job as it becomes free, so none waits for a cold one. */
export class Crew {
  private readonly args: readonly string[];
  private readonly size: number;
  private readonly stage: ScriptStage;
  private readonly startedAt: number = Date.now();
  private pool: TaskPool<Share, Done> | null = null;
  private busy: number = 0;

  constructor(args: readonly string[], size: number) {
    this.args = args;
    this.size = size;
    this.stage = new ScriptStage(args);
  }

  /** How many have taken part. */
  get used(): number {
    return this.pool === null ? 1 : this.size;
  }

  perform(round: Round, isSerial: boolean): Promise<(Outcome | undefined)[]> {
    const isSolo = isSerial || this.size === 1 || round.jobs.length === 1 || Date.now() - this.startedAt < SOLO_MS;
    return isSolo ? performRound(this.stage, round) : this.share(round);
  }

  private share(round: Round): Promise<(Outcome | undefined)[]> {
    const pool = (this.pool ??= new TaskPool("explore-worker.cjs", this.size - 1));
    const cursor = newCursor();
    const outcomes = round.jobs.map((): Outcome | undefined => undefined);
    let missing = outcomes.length;
    let isHelping = true;
    return new Promise((resolve, reject) => {
      const collect = (done: Done): void => {
        for (const [index, outcome] of done) outcomes[index] = outcome;
        if ((missing -= done.length) === 0 && !isHelping) resolve(outcomes);
      };
      for (; this.busy < Math.min(this.size, outcomes.length) - 1; this.busy++) {
        pool
          .run({ args: this.args, round, cursor })
          .finally(() => this.busy--)
          .then(collect, reject);
      }
      performShare(this.stage, round, cursor).then((done) => {
        isHelping = false;
        collect(done);
      }, reject);
    });
  }
}
