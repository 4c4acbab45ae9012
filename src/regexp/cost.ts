import { ANY_BYTE, type ByteMask, type FirstBytes } from "./first-bytes.ts";
import type { Node, Repeat } from "./tree.ts";

/** What is known about matching the rest of a pattern from some point. */
interface Rest {
  /** Before any other byte it fails at once. */
  readonly first: ByteMask;
  /** It cannot fail, so nothing before it is ever retried. */
  readonly sure: boolean;
  /** The most steps that it can take to fail. */
  readonly failure: number;
  /** The most steps that it can take at all. */
  readonly steps: number;
}

const DONE: Rest = { first: ANY_BYTE, sure: true, failure: 0, steps: 0 };

/** Bounds the steps that plain backtracking, such as V8's, can take on a subject of some length. */
export function worstCaseSteps(root: Node, firstBytes: FirstBytes, length: number, anchored: boolean): number {
  const { failure, steps } = new Estimate(firstBytes, length).before(root, DONE);
  return anchored ? steps : steps + failure * length;
}

class Estimate {
  /** Counts the choices met that the next byte does not decide. */
  private ambiguities = 0;
  /** Counts the places met that may read far ahead without consuming. */
  private scans = 0;

  constructor(
    private readonly firstBytes: FirstBytes,
    private readonly length: number,
  ) {}

  before(node: Node, rest: Rest): Rest {
    switch (node.type) {
      case "sequence":
        return node.items.reduceRight((after, item) => this.before(item, after), rest);
      case "group":
        return this.before(node.body, rest);
      case "choice":
        return node.branches.map((branch) => this.before(branch, rest)).reduce((a, b) => this.either(a, b));
      case "repeat":
        return this.repeat(node, rest);
      case "look": {
        // A look-around is never re-entered, so its choices multiply nothing outside it.
        const inner = new Estimate(this.firstBytes, this.length).before(node.body, DONE);
        return this.step(node, inner.steps, rest);
      }
      default:
        return this.step(node, node.type === "backref" ? this.length : 1, rest);
    }
  }

  private step(node: Node, cost: number, rest: Rest): Rest {
    if (cost >= this.length) this.scans++;
    const first = this.firstBytes.of(node, rest.first);
    return { first, sure: false, failure: rest.failure + cost, steps: rest.steps + cost };
  }

  private either(a: Rest, b: Rest): Rest {
    const overlap = (a.first & b.first) !== 0n;
    const sure = a.sure || b.sure;
    if (overlap) this.noteChoice(sure, a.failure);
    return {
      first: a.first | b.first,
      sure,
      failure: sure ? 0 : overlap ? a.failure + b.failure : Math.max(a.failure, b.failure) + 1,
      steps: overlap ? Math.max(a.steps, a.failure + b.steps) : Math.max(a.steps, b.steps) + 1,
    };
  }

  private repeat(node: Repeat, rest: Rest): Rest {
    if (node.max === 1 && node.min === 0) {
      const taken = this.before(node.body, rest);
      return node.greedy ? this.either(taken, rest) : this.either(rest, taken);
    }
    const again = this.firstBytes.of(node.body, 0n);
    const [ambiguities, scans] = [this.ambiguities, this.scans];
    const afterRound = { first: again | rest.first, sure: rest.sure && node.min <= 1, failure: 0, steps: 0 };
    const body = this.before(node.body, afterRound);
    const ambiguous = this.ambiguities > ambiguities;
    const rounds = Math.min(node.max, this.length);
    // Rounds that the next byte decides read each byte about once, however long each of them is.
    // So do those of a backreference, which consumes all that it reads until it fails.
    const rereads = ambiguous || (this.scans > scans && node.body.type !== "backref");
    const pass = Math.min(rounds * body.steps, rereads ? Infinity : 4 * this.length);
    const first = node.min === 0 ? again | rest.first : again;
    const overlap = node.min < node.max && (again & rest.first) !== 0n;
    if (overlap) this.noteChoice(rest.sure, body.failure);

    if (afterRound.sure || (rest.sure && !ambiguous)) {
      const failure = node.min === 1 ? body.failure : node.min * body.steps;
      return { first, sure: node.min === 0, failure, steps: failure + pass + rest.steps };
    }
    const paths = ambiguous ? Math.max(2, body.steps) ** (rest.sure ? node.min : rounds) : 1;
    const exits = overlap ? Math.max(1, rounds - node.min + 1) : 1;
    const failure = paths * (pass + exits * rest.failure);
    return { first, sure: false, failure, steps: failure + rest.steps };
  }

  /** A choice that always ends in success is harmless, unless a wrong guess can be long. */
  private noteChoice(sure: boolean, wrongGuess: number): void {
    if (!sure) this.ambiguities++;
    else if (wrongGuess >= this.length) this.scans++;
  }
}
