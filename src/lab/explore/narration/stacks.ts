import type { Location } from "../../../object/exception.ts";
import { CapturedBacktrace } from "../../../vm/backtrace.ts";
import type { Context } from "../../../vm/frame.ts";
import type { Op } from "../../../vm/op.ts";
import type { RubyFrame } from "../../../vm/ruby-frame.ts";
import { vm } from "../../../vm/state.ts";
import type { Place } from "../account.ts";
import type { Trace } from "../run/actor.ts";
import { isLibraryPath } from "../run/sites.ts";

const MAX_DEPTH = 20;

interface Level {
  readonly frame: RubyFrame;
  op: Op;
}

/** A copy of each fiber's stack that can be read at any instruction, without unwinding. */
export class ShadowStacks {
  private readonly stacks: WeakMap<Context, Level[]> = new WeakMap();
  private context: Context | null = null;
  private levels: Level[] = [];

  /** The frame is the innermost, and is at this instruction. */
  visit(frame: RubyFrame, op: Op): void {
    const levels = this.current();
    if (levels.at(-1)?.frame !== frame) {
      // A frame that is only starting need not be looked for.
      const index = frame.pc === 0 ? -1 : levels.findLastIndex((level) => level.frame === frame);
      if (index < 0) levels.push({ frame, op });
      else levels.length = index + 1;
    }
    levels[levels.length - 1].op = op;
  }

  leave(frame: RubyFrame): void {
    const levels = this.current();
    if (levels.at(-1)?.frame === frame) levels.pop();
  }

  capture(): Trace {
    return this.current()
      .slice(-MAX_DEPTH)
      .map(({ op }) => op)
      .reverse();
  }

  private current(): Level[] {
    if (vm.context !== this.context) {
      this.levels = this.stacks.get((this.context = vm.context)) ?? [];
      this.stacks.set(this.context, this.levels);
    }
    return this.levels;
  }
}

export function placesIn(locations: readonly Location[]): Place[] {
  return locations.slice(0, MAX_DEPTH).map(({ path, line, label }) => ({ path, line, label }));
}

export function placesOf(trace: Trace): Place[] {
  return placesIn(new CapturedBacktrace(trace ?? []).locations());
}

/** The innermost place that is not in the standard library. */
export function ownPlace(places: readonly Place[]): Place | null {
  return places.find(({ path }) => !isLibraryPath(path)) ?? null;
}
