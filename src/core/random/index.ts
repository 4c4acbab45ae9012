import { entropyBytes } from "../../host/entropy.ts";
import { RArray } from "../../object/array.ts";
import { applyChange } from "../../object/class-change.ts";
import { realClassOf, singletonClassOf } from "../../object/class-of.ts";
import { argumentError, checkFrozen, rangeError, typeError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RRange } from "../../object/range.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { type RString, binaryString } from "../../object/string.ts";
import { type Integer, type Value, isTruthy } from "../../object/value.ts";
import { classNamed, moduleNamed } from "../../object/world.ts";
import { sendPublic } from "../../vm/call.ts";
import { asString, mayConvert, toInteger, toStr } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { absolute } from "../integer/functions.ts";
import { type Draw, FRACTION, drawFor, drawPlainly, fromOrigin } from "./draw.ts";
import { RRandom, defaultGenerator, newSeed, twisterOf } from "./generator.ts";
import { STATE_WORDS, type Twister, drawBytes, integerOfWords, wordsOf } from "./twister.ts";

const base = core.class<RRandom>("Random::Base", { includes: ["Random::Formatter"], allocate: null });
const random = core.class<RRandom>("Random", { superclass: "Random::Base", allocate: (shape) => new RRandom(shape) });
const formatter = core.module("Random::Formatter");
const kernel = core.module("Kernel");

core.setup(() => {
  const target = singletonClassOf(classNamed("Random::Base"));
  applyChange({ kind: "include", target, module: moduleNamed("Random::Formatter") });
});

const MAX_BYTES = 2 ** 29 - 24;

function checkedSize(count: number): number {
  if (count < 0 || count > MAX_BYTES) throw argumentError("negative string size (or size too big)");
  return count;
}

function* invalidArgument(bound: Value): Task<RException> {
  return argumentError(`invalid argument - ${(yield* asString(bound)).text}`);
}

function* strictDraw(bound: Value): Task<Draw> {
  const draw = bound === null ? null : yield* drawFor(bound);
  if (draw === null) throw yield* invalidArgument(bound);
  return draw;
}

/** A bound that holds nothing gives a fraction. */
function* lenientDraw(bound: Value): Task<Draw> {
  if (bound !== null && !(bound instanceof RRange) && !mayConvert(bound, "to_int")) throw yield* invalidArgument(bound);
  return (bound === null ? null : yield* drawFor(bound)) ?? FRACTION;
}

/** `Kernel#rand` truncates a Float and ignores a sign. */
function* kernelDraw(bound: Value): Task<Draw | null> {
  if (bound instanceof RRange) return yield* drawFor(bound);
  return yield* lenientDraw(isTruthy(bound) ? absolute(yield* toInteger(bound)) : null);
}

function rand(twister: Twister, bound: Value | undefined, plan: (bound: Value) => Task<Draw | null>): Outcome {
  return drawPlainly(twister, bound) ?? convertAndDraw(twister, plan(bound!));
}

function* convertAndDraw(twister: Twister, plan: Task<Draw | null>): Task {
  const draw = yield* plan;
  return draw === null ? null : yield* fromOrigin(draw, draw.from(twister));
}

/** Asks for more bytes each time that a draw rejects all it was given. */
function* drawFromBytes(generator: Value, bound: Value | undefined): Task {
  const draw = yield* lenientDraw(bound ?? null);
  for (let size = 8; ; size *= 2) {
    const { bytes } = yield* toStr(yield sendPublic(generator, "bytes", [size], undefined, null));
    if (bytes.length !== size) throw rangeError(`random data too ${bytes.length < size ? "short" : "long"}`);
    const buffer = Buffer.from(bytes, "latin1");
    let used = 0;
    const drawn = draw.from({ nextWord: () => ((used += 4) <= size ? buffer.readUInt32LE(used - 4) : 0) });
    if (used <= size) return yield* fromOrigin(draw, drawn);
  }
}

function randomNumber(self: Value, bound: Value | undefined): Outcome {
  const twister = twisterOf(self);
  return twister === undefined ? drawFromBytes(self, bound) : rand(twister, bound, lenientDraw);
}

function bytes(generator: RRandom, count: number): RString {
  return binaryString(drawBytes(generator.twister, checkedSize(count)));
}

function seedOf(generator: RRandom): Integer {
  void generator.twister;
  return generator.seed;
}

function srand(_: Value, seed: Integer | undefined): Integer {
  const previous = seedOf(defaultGenerator());
  defaultGenerator().reseed(seed ?? newSeed());
  return previous;
}

kernel.moduleFunction("rand", [param.optionalValue], (_, bound) => rand(defaultGenerator().twister, bound, kernelDraw));
kernel.moduleFunction("srand", [param.optional(param.integer)], srand);

formatter.method(["random_number", "rand"], [param.optionalValue], randomNumber);

random.singletonMethod("rand", [param.optionalValue], (_, bound) =>
  rand(defaultGenerator().twister, bound, strictDraw),
);
random.singletonMethod("bytes", [param.long], (_, count) => bytes(defaultGenerator(), count));
random.singletonMethod("seed", [], () => seedOf(defaultGenerator()));
random.singletonMethod("srand", [param.optional(param.integer)], srand);
random.singletonMethod("new_seed", [], newSeed);
random.singletonMethod("urandom", [param.long], (_, count) => binaryString(entropyBytes(checkedSize(count))));

base.method("initialize", [param.optional(param.integer)], (self, seed) => {
  checkFrozen(self);
  self.reseed(seed ?? newSeed());
  return self;
});

base.method("rand", [param.optionalValue], (self, bound) => rand(self.twister, bound, strictDraw));
base.method("bytes", [param.long], bytes);
base.method("seed", [], seedOf);

/** The words, how many are left plus one, and the seed. */
function snapshot(generator: RRandom): Integer[] {
  const { state, position } = generator.twister;
  return [integerOfWords(state), STATE_WORDS + 1 - position, generator.seed];
}

function restore(generator: RRandom, [state, left = 1, seed = 0]: Integer[]): RRandom {
  checkFrozen(generator);
  if (left < 1 || left > STATE_WORDS) throw argumentError("wrong value");
  const twister = generator.reseed(seed);
  twister.state.fill(0).set(wordsOf(absolute(state)).slice(0, STATE_WORDS));
  twister.position = STATE_WORDS + 1 - Number(left);
  return generator;
}

random.method("initialize_copy", [param.value], (self, other) => {
  if (!(other instanceof RRandom)) throw typeError("initialize_copy should take same class object");
  return restore(self, snapshot(other));
});

random.method("==", [param.value], (self, other) => {
  if (!(other instanceof RRandom) || realClassOf(other) !== realClassOf(self)) return false;
  return snapshot(self).join() === snapshot(other).join();
});

random.privateMethod("state", [], (self) => snapshot(self)[0]);
random.privateMethod("left", [], (self) => snapshot(self)[1]);
random.privateMethod("marshal_dump", [], (self) => new RArray(snapshot(self)));

random.privateMethod("marshal_load", [param.array], function* (self, { elements }) {
  if (elements.length < 1 || elements.length > 3) throw argumentError("wrong dump data");
  const fields: Integer[] = [];
  for (const element of elements) fields.push(yield* toInteger(element));
  return restore(self, fields);
});
