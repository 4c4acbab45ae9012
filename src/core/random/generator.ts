import { entropyWords } from "../../host/entropy.ts";
import { RBasic } from "../../object/basic.ts";
import { rangeError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import type { Integer, Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { perRactor } from "../../scheduler/current.ts";
import { sendPublic } from "../../vm/call.ts";
import { toLong } from "../../vm/conversion.ts";
import { Twister, drawFraction, drawInteger, integerOfWords } from "./twister.ts";

export function newSeed(): Integer {
  return integerOfWords(entropyWords(4));
}

export class RRandom extends RBasic {
  seed: Integer = 0;
  private started: Twister | null = null;

  /** An unseeded generator seeds itself on first use. */
  get twister(): Twister {
    return this.started ?? this.reseed(newSeed());
  }

  // For compiled code.

  drawUpTo(limit: number): number {
    return drawInteger(this.twister, limit) as number;
  }

  drawFraction(): number {
    return drawFraction(this.twister);
  }

  reseed(seed: Integer): Twister {
    this.seed = seed;
    return (this.started = new Twister(seed));
  }
}

/** What `Kernel#rand` and `Random.rand` draw from. */
export const defaultGenerator = perRactor(() => new RRandom(classNamed("Random").rootShape()));

/** The state behind a `random:` option, or undefined if it is some other object. */
export function twisterOf(generator: Value | undefined): Twister | undefined {
  if (generator instanceof RRandom) return generator.twister;
  return generator === undefined || generator === classNamed("Random") ? defaultGenerator().twister : undefined;
}

/** An index in `0...count`, as `Array#shuffle` and `Array#sample` draw one. Undefined means the default generator. */
export function* randomIndex(generator: Value | undefined, count: number): Task<number> {
  if (count <= 1) return 0;
  const twister = twisterOf(generator);
  if (twister !== undefined) return drawInteger(twister, count - 1) as number;
  const index = yield* toLong(yield sendPublic(generator!, "rand", [count], undefined, null));
  if (index < 0 || index >= count) throw rangeError(`random number too ${index < 0 ? "small" : "big"} ${index}`);
  return index;
}
