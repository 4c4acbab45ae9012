import type { Backtrace, Culprit, Location } from "../object/exception.ts";
import { RClass, RModule } from "../object/module.ts";
import { Code } from "./code.ts";
import type { Frame, Place } from "./frame.ts";
import { NativeMethod } from "./native-method.ts";
import { Op } from "./op.ts";
import { PackedFrame } from "./packed-frame.ts";
import type { StackLayout } from "./stack-layout.ts";

type Origin = Code | NativeMethod;

/** Builtins that CRuby runs without a frame. */
const FRAMELESS = /^(%Primitive#.*|Class#new|Proc#call|BasicObject#(__send__|method_missing)|Kernel[#.](send|raise))$/;

/** The builtins in whose place the JIT has compiled a stand-in. */
export const standsFor = new WeakMap<Origin, NativeMethod>();

export class CapturedBacktrace implements Backtrace {
  private readonly places: readonly Place[];
  private known: Location[] | null = null;

  constructor(places: readonly Place[]) {
    this.places = places;
  }

  /** One for each call, innermost first. */
  private get calls(): Exclude<Place, StackLayout>[] {
    const calls: Exclude<Place, StackLayout>[] = [];
    let wasStandIn = false;
    for (const place of this.places) {
      // A stand-in that its builtin has called is shown once.
      if (place instanceof NativeMethod && wasStandIn) calls.pop();
      for (const call of callsAt(place)) {
        const builtin = standsFor.get(originOf(call));
        wasStandIn = builtin !== undefined;
        calls.push(builtin ?? call);
      }
    }
    return calls;
  }

  localNames(): string[] {
    const names: string[] = [];
    const innermost = this.calls
      .map(originOf)
      .find((entry): entry is Code => entry instanceof Code && !entry.sequence.builtin);
    for (let code = innermost ?? null; code !== null; code = code.parent) names.push(...code.sequence.locals);
    return names;
  }

  /** A builtin's culprit is its caller. */
  culprit(location: number): Culprit | null {
    let shown = 0;
    for (const call of this.calls) {
      const origin = originOf(call);
      if (isShown(origin)) shown++;
      if (shown <= location || !(origin instanceof Code) || origin.sequence.builtin) continue;
      return { sequence: origin.sequence, instruction: call instanceof Op ? call.instruction : null };
    }
    return null;
  }

  locations(): Location[] {
    if (this.known !== null) return this.known;
    const locations: Location[] = [];
    // A builtin shows its caller's place, so go from the outside in.
    let place: Omit<Location, "label" | "baseLabel"> = { path: "rutile", realPath: null, line: 0 };
    for (const call of this.calls.toReversed()) {
      const origin = originOf(call);
      if (origin instanceof Code && !origin.sequence.builtin) {
        const { path, realPath, line } = origin.sequence;
        place = { path, realPath, line: call instanceof Op ? call.instruction.line : line };
      }
      const { path, realPath, line } = place;
      if (isShown(origin))
        locations.push({ path, realPath, line, label: labelOf(origin), baseLabel: baseLabelOf(origin) });
    }
    return (this.known = locations.reverse());
  }
}

/** Works on any fiber's saved frames. */
export function captureBacktrace(top: Frame | null): Backtrace {
  const places: Place[] = [];
  for (let frame = top; frame !== null; frame = frame.caller) {
    if (frame instanceof PackedFrame && frame.builtin !== null) places.push(frame.builtin);
    const place = frame.place;
    if (place !== null) places.push(place);
  }
  return new CapturedBacktrace(places);
}

function callsAt(place: Place): Exclude<Place, StackLayout>[] {
  return "levels" in place ? place.ops.toReversed() : [place];
}

/** The first `count` locations or more, in time that does not depend on the depth of the stack. */
export function innermostLocations(top: Frame | null, count: number): readonly Location[] {
  const places: Place[] = [];
  // A builtin takes its line from the program's code outside it, so only the program's frames count.
  for (let frame = top; frame !== null && count > 0; frame = frame.caller) {
    if (frame instanceof PackedFrame && frame.builtin !== null) places.push(frame.builtin);
    const place = frame.place;
    if (place === null) continue;
    places.push(place);
    count -= callsAt(place).filter((call) => call instanceof Op && !call.owner.sequence.builtin).length;
  }
  return new CapturedBacktrace(places).locations();
}

function originOf(call: Op | Origin): Origin {
  return call instanceof Op ? call.owner : call;
}

/** The prelude's blocks, and its helpers, whose names start with two underscores, stand for nothing in CRuby. */
function isShown(origin: Origin): boolean {
  if (!(origin instanceof Code)) return !FRAMELESS.test(origin.label);
  return !origin.sequence.builtin || (origin.parent === null && !origin.sequence.name.startsWith("__"));
}

function outermost(code: Code): Code {
  return code.parent === null ? code : outermost(code.parent);
}

function baseLabelOf(origin: Origin): string {
  return origin instanceof Code ? outermost(origin).sequence.name : origin.name;
}

export function labelOf(origin: Origin): string {
  if (!(origin instanceof Code)) return origin.label;
  let levels = 0;
  for (let code = origin; code.parent !== null; code = code.parent) if (code.sequence.kind === "block") levels++;
  const prefix = levels === 0 ? "" : levels === 1 ? "block in " : `block (${levels} levels) in `;
  const home = outermost(origin);
  return prefix + (home.method === null ? "" : qualifierOf(home.method.owner)) + home.sequence.name;
}

function qualifierOf(owner: RModule): string {
  const named = owner instanceof RClass && owner.isSingleton ? owner.attached : owner;
  return named instanceof RModule && named.hasPermanentName ? `${named.name}${named === owner ? "#" : "."}` : "";
}
