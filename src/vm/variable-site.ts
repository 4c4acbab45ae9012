import type { RBasic } from "../object/basic.ts";
import { shapeOf } from "../object/class-of.ts";
import { frozenError } from "../object/errors.ts";
import { isWithheld, setInstanceVariable } from "../object/instance-variables.ts";
import type { RModule } from "../object/module.ts";
import { readSlot, writeSlot } from "../object/object.ts";
import type { Result } from "../object/result.ts";
import type { Shape } from "../object/shape.ts";
import type { Value } from "../object/value.ts";
import { classes } from "../object/world.ts";
import { MAX_SHAPES, type ShapeTable, binOf, newShapeTable } from "./shape-cache.ts";
import { vm } from "./state.ts";
import { runTask } from "./task.ts";
import { raise, raiseCaught, returnPastStaleCode } from "./unwind.ts";

/** Where objects of one shape keep the variable. */
interface Position {
  readonly shape: Shape;
  /** -1 if they lack it. */
  readonly index: number;
  readonly withheld: boolean;
  /** The shape after a write, once there has been one that needs no checks. */
  written: Shape | null;
}

/** Reads or writes one instance variable, with a cache that is also the JIT's profile. */
export class VariableSite {
  readonly name: string;
  readonly shapes: Shape[] = [];
  private last: Position | null = null;
  private table: ShapeTable<Position> | null = null;

  constructor(name: string) {
    this.name = name;
  }

  // Compiled code passes `shape`, since V8 reads it faster where it has seen fewer kinds of object.

  read(object: Value, shape: Shape = shapeOf(object)): Result {
    const { index, withheld } = this.positionIn(shape);
    if (index >= 0) return readSlot(object as RBasic, index, shape.inlineSlots);
    return withheld ? runTask(vm.isolation!.withheldVariable(object, this.name)) : null;
  }

  isIn(object: Value): boolean {
    const { index, withheld } = this.positionIn(shapeOf(object));
    return index >= 0 || withheld;
  }

  write(object: Value, value: Value, shape: Shape = shapeOf(object)): Result {
    const position = this.positionIn(shape);
    const { index, written } = position;
    if (written === null) return this.writeFirst(object, value, position);
    if (index < 0) (object as RBasic).shape = written;
    writeSlot(object as RBasic, index < 0 ? shape.count : index, value, shape.inlineSlots);
    return value;
  }

  private writeFirst(object: Value, value: Value, position: Position): Result {
    const { shape, index } = position;
    if (shape.frozen) return raise(frozenError(object));
    if (shape.klass.inherits(classes.Module)) return this.writeModule(object as RModule, value);
    if (position.withheld) return runTask(vm.isolation!.withheldVariable(object, this.name));
    position.written = index < 0 ? shape.withVariable(this.name) : shape;
    this.write(object, value, shape);
    return returnPastStaleCode(value);
  }

  private writeModule(module: RModule, value: Value): Result {
    try {
      setInstanceVariable(module, this.name, value);
      return value;
    } catch (caught) {
      return raiseCaught(caught);
    }
  }

  private positionIn(shape: Shape): Position {
    const known = this.table === null ? this.last : this.table[binOf(shape)];
    return known !== null && known.shape === shape ? known : this.learn(shape);
  }

  private learn(shape: Shape): Position {
    const index = shape.indexOf(this.name);
    const withheld = index < 0 && vm.isolation !== null && isWithheld(shape, this.name);
    const position = { shape, index, withheld, written: null };
    // A shape that comes back is worth a table, however few there are.
    if (this.shapes.length > MAX_SHAPES || this.shapes.includes(shape)) this.table ??= newShapeTable();
    if (this.shapes.length <= MAX_SHAPES && !this.shapes.includes(shape)) this.shapes.push(shape);
    return this.table === null ? (this.last = position) : (this.table[binOf(shape)] = position);
  }
}
