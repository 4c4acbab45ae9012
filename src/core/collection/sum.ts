import { RBasic } from "../../object/basic.ts";
import { RFloat } from "../../object/float.ts";
import { add } from "../../object/integer.ts";
import type { Task } from "../../object/result.ts";
import { type Value, isInteger } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { builtinFinder } from "../../vm/builtin-finder.ts";
import { toDouble } from "../../vm/conversion.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { sendPlus } from "../../vm/senders.ts";
import { addExact, isExact } from "../rational/exact.ts";
import { isRational } from "../rational/value.ts";

const hasBuiltinPlus = builtinFinder("+", { "Integer#+": true });

/** A running `sum`. It is exact until a Float arrives, then compensated, and plain `+` after anything else. */
class Sum extends RBasic {
  private mode: "exact" | "float" | "generic";
  private total: Value;
  private float: number = 0;
  private compensation: number = 0;

  constructor(initial: Value) {
    super(classes.BasicObject.rootShape());
    this.total = initial;
    this.mode = isInteger(initial) || initial instanceof RFloat || isRational(initial) ? "exact" : "generic";
  }

  /** Compiled code then calls `addFloat` itself. */
  get addsFloats(): boolean {
    return this.mode === "float";
  }

  get result(): Value {
    return this.mode === "float" ? new RFloat(this.float + this.compensation) : this.total;
  }

  /** False if adding takes `addSlowly`. */
  add(value: Value): boolean {
    if (this.mode === "exact" && isRational(value) && isExact(this.total)) {
      this.total = addExact(this.total, value);
      return true;
    }
    if (this.mode === "exact") {
      const total = this.total;
      if (isInteger(total) && isInteger(value)) {
        this.total = add(total, value);
        return true;
      }
      if (total instanceof RBasic || !(total instanceof RFloat || value instanceof RFloat)) return false;
      this.startFloat(total instanceof RFloat ? total.value : Number(total));
    }
    if (this.mode !== "float" || !(value instanceof RFloat || isInteger(value))) return false;
    this.addFloat(value instanceof RFloat ? value.value : Number(value));
    return true;
  }

  *addSlowly(value: Value): Task {
    if (this.mode === "exact" && value instanceof RFloat) {
      this.startFloat(yield* toDouble(this.total));
      this.addFloat(value.value);
    } else if (this.mode === "float" && isRational(value)) {
      this.addFloat(yield* toDouble(value));
    } else {
      const total = this.mode === "float" ? new RFloat(this.float) : this.total;
      if (!isInteger(value) && !isRational(value)) this.mode = "generic";
      this.total = yield sendPlus(total, value);
    }
    return null;
  }

  private startFloat(total: number): void {
    this.mode = "float";
    this.float = total;
  }

  /** Kahan-Babuska summation. */
  addFloat(addend: number): void {
    const before = this.float;
    const after = (this.float = before + addend);
    if (!Number.isFinite(after)) return;
    this.compensation += Math.abs(before) >= Math.abs(addend) ? before - after + addend : addend - after + before;
  }
}

/** Undefined unless every value, and every total on the way, is a safe Integer. */
function fixnumTotal(values: readonly Value[], total: number): number | undefined {
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (typeof value !== "number" || Math.abs((total += value)) > Number.MAX_SAFE_INTEGER) return undefined;
  }
  return total;
}

export function sumOf(values: readonly Value[], initial: Value): Value | Task {
  const total = typeof initial === "number" ? fixnumTotal(values, initial) : undefined;
  if (total !== undefined) return total;
  const sum = new Sum(initial);
  let index = 0;
  while (index < values.length && sum.add(values[index])) index++;
  return index < values.length ? finishSum(sum, values, index) : sum.result;
}

function* finishSum(sum: Sum, values: readonly Value[], start: number): Task {
  for (let index = start; index < values.length; index++)
    if (!sum.add(values[index])) yield* sum.addSlowly(values[index]);
  return sum.result;
}

/** `inject(:+)` over nothing but Integers, or undefined. */
export function integerTotal(values: readonly Value[]): Value | undefined {
  if (!hasBuiltinPlus(0)) return undefined;
  const total = fixnumTotal(values, 0);
  return total ?? (values.every(isInteger) ? (sumOf(values, 0) as Value) : undefined);
}

// In the prelude a total is a plain value until it needs a Sum, so that adding Integers allocates nothing.

primitives.method("sum_add", [param.value, param.value], (_core, total, value) => {
  if (isInteger(total) && isInteger(value)) return add(total, value);
  const sum = total instanceof Sum ? total : new Sum(total);
  return sum.add(value) ? sum : addTo(sum, value);
});

function* addTo(sum: Sum, value: Value): Task {
  yield* sum.addSlowly(value);
  return sum;
}

primitives.method("sum_result", [param.value], (_core, total) => (total instanceof Sum ? total.result : total));
