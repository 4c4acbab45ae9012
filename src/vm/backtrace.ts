import type { Backtrace, Location } from "../object/exception.ts";
import { RClass, RModule } from "../object/module.ts";
import { Code } from "./code.ts";
import type { Frame } from "./frame.ts";
import type { NativeMethod } from "./native-method.ts";
import { RubyFrame } from "./ruby-frame.ts";

type Origin = Code | NativeMethod;

/** Builtins that CRuby runs without a frame. */
const FRAMELESS = /^(%Primitive#.*|Class#new|Proc#call|BasicObject#(__send__|method_missing)|Kernel[#.](send|raise))$/;

class CapturedBacktrace implements Backtrace {
  /** Each frame's origin and then its pc, which is -1 before the first instruction. */
  private readonly entries: (Origin | number)[];
  private known: Location[] | null = null;

  constructor(entries: (Origin | number)[]) {
    this.entries = entries;
  }

  localNames(): string[] {
    const names: string[] = [];
    const innermost = this.entries.find((entry): entry is Code => entry instanceof Code && !entry.sequence.builtin);
    for (let code = innermost ?? null; code !== null; code = code.parent) names.push(...code.sequence.locals);
    return names;
  }

  locations(): Location[] {
    if (this.known !== null) return this.known;
    const locations: Location[] = [];
    // A builtin shows its caller's place, so go from the outside in.
    let place: Omit<Location, "label" | "baseLabel"> = { path: "rutile", realPath: null, line: 0 };
    for (let index = this.entries.length - 2; index >= 0; index -= 2) {
      const origin = this.entries[index] as Origin;
      const pc = this.entries[index + 1] as number;
      if (origin instanceof Code && !origin.sequence.builtin) {
        const { path, realPath, line, instructions } = origin.sequence;
        place = { path, realPath, line: pc < 0 ? line : instructions[pc].line };
      }
      if (isShown(origin)) locations.push({ ...place, label: labelOf(origin), baseLabel: baseLabelOf(origin) });
    }
    return (this.known = locations.reverse());
  }
}

/** Works on any fiber's saved frames. */
export function captureBacktrace(top: Frame | null): Backtrace {
  const entries: (Origin | number)[] = [];
  for (let frame = top; frame !== null; frame = frame.caller) {
    const origin = frame.origin;
    if (origin !== null) entries.push(origin, frame instanceof RubyFrame ? frame.pc : -1);
  }
  return new CapturedBacktrace(entries);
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
