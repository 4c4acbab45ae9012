import type { RBasic } from "../object/basic.ts";
import { shapeOf } from "../object/class-of.ts";
import { frozenError } from "../object/errors.ts";
import { isWithheld, setInstanceVariable } from "../object/instance-variables.ts";
import { RModule } from "../object/module.ts";
import { readSlot, writeSlot } from "../object/object.ts";
import type { Result } from "../object/result.ts";
import type { Shape } from "../object/shape.ts";
import type { Value } from "../object/value.ts";
import { vm } from "./state.ts";
import { runTask } from "./task.ts";
import { raise, raiseCaught } from "./unwind.ts";

/** A site remembers this many shapes, and one more to show that there are too many. */
export const MAX_SHAPES = 8;

/** Reads or writes one instance variable, with a cache that is also the JIT's profile. */
export class VariableSite {
  readonly name: string;
  readonly shapes: Shape[] = [];
  private shape: Shape | null = null;
  private index: number = -1;
  private withheld: boolean = false;

  constructor(name: string) {
    this.name = name;
  }

  read(object: Value): Result {
    const shape = shapeOf(object);
    if (shape !== this.shape) this.learn(shape);
    if (this.index >= 0) return readSlot(object as RBasic, this.index);
    return this.withheld ? runTask(vm.isolation!.withheldVariable(object, this.name)) : null;
  }

  isIn(object: Value): boolean {
    const shape = shapeOf(object);
    if (shape !== this.shape) this.learn(shape);
    return this.index >= 0 || this.withheld;
  }

  write(object: Value, value: Value): Result {
    const shape = shapeOf(object);
    if (shape !== this.shape) this.learn(shape);
    if (shape.frozen) return raise(frozenError(object));
    if (object instanceof RModule) return this.writeModule(object, value);
    if (this.withheld) return runTask(vm.isolation!.withheldVariable(object, this.name));
    const target = object as RBasic;
    if (this.index < 0) target.shape = shape.withVariable(this.name);
    writeSlot(target, this.index < 0 ? shape.count : this.index, value);
    return value;
  }

  private writeModule(module: RModule, value: Value): Result {
    try {
      setInstanceVariable(module, this.name, value);
      return value;
    } catch (caught) {
      return raiseCaught(caught);
    }
  }

  private learn(shape: Shape): void {
    this.shape = shape;
    this.index = shape.indexOf(this.name);
    this.withheld = this.index < 0 && vm.isolation !== null && isWithheld(shape, this.name);
    if (this.shapes.length <= MAX_SHAPES && !this.shapes.includes(shape)) this.shapes.push(shape);
  }
}
