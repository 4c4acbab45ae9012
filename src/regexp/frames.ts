import { Op } from "./program.ts";

// The Matcher's stack, and what can be read back from it about captures.

/**
 * A frame is three words: the address of the instruction that pushed it, and two words of its own. Backtracking
 * pops a frame and asks that instruction what to undo or to try next. Two kinds belong to no instruction.
 */
export const FRAME = 3;
/** register, value */
export const RESTORE = -1;
/** memo, position: everything tried from there has failed */
export const REMEMBER = -2;

export function push(stack: Int32Array, top: number, owner: number, x: number, y: number): number {
  stack[top] = owner;
  stack[top + 1] = x;
  stack[top + 2] = y;
  return top + FRAME;
}

export interface History {
  readonly stack: Int32Array;
  readonly registers: Int32Array;
  readonly code: Int32Array;
}

/** Onigmo goes round again after an empty round that changed a capture, and fails one that only moved an empty one. */
export function captureChange(
  { stack, registers, code }: History,
  mark: number,
  top: number,
  position: number,
): "none" | "progress" | "moved" {
  let change: "none" | "moved" = "none";
  for (let frame = mark; frame < top; frame += FRAME) {
    if (stack[frame] < 0 || (code[stack[frame]] as Op) !== Op.Close) continue;
    const group = code[stack[frame] + 1];
    const [start, end] = [stack[frame + 1], stack[frame + 2]];
    if (start === registers[group] && end === registers[group + 1]) continue;
    if (start < 0 || start !== end) return "progress";
    if (end !== position) change = "moved";
  }
  return change;
}

/** Replays the stack downwards to the latest capture made that many calls deeper than now. */
export function captureAtLevel(
  { stack, registers, code }: History,
  group: number,
  wanted: number,
  top: number,
): [start: number, end: number] {
  let capture: [number, number] = [registers[group], registers[group + 1]];
  for (let frame = top - FRAME, level = 0; frame >= 0; frame -= FRAME) {
    const op = stack[frame] < 0 ? Op.Fail : (code[stack[frame]] as Op);
    if (op === Op.Call) level--;
    else if (op === Op.Return) level++;
    else if (op === Op.Close && code[stack[frame] + 1] === group) {
      if (level === wanted) return capture;
      capture = [stack[frame + 1], stack[frame + 2]];
    }
  }
  return [-1, -1];
}
