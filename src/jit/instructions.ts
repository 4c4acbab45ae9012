import type { InstructionOf } from "../bytecode/instruction.ts";
import { OpKind } from "../vm/op.ts";
import { destructure } from "../vm/operations.ts";
import { vm } from "../vm/state.ts";
import { returnFrom } from "./activations.ts";
import type { Builder } from "./builder.ts";
import { compileBlockGiven, compileSend, compileSuper, compileYield } from "./call-instructions.ts";
import { guardLayout, shapeExpression } from "./guards.ts";
import { canRead, expectShapes, expectWritable, readVariable, writeVariable } from "./instance-variables.ts";
import { compileThrow } from "./jumps.ts";
import { checkKeyword, evaluated, getLocal, setLocal } from "./locals.ts";
import { elementAt, newArray } from "./objects.ts";
import { compileOperation, skipIfUnused } from "./operations.ts";
import { laidOut } from "./types.ts";
import { type Val, VirtualArray } from "./values.ts";
import { RArray } from "../object/array.ts";

/** Compiles any instruction but a branch. It guards while its operands are still on the stack. */
export function compileInstruction(b: Builder): void {
  const op = b.op;
  const slots = b.frame.slots;
  switch (op.kind) {
    case OpKind.GetLocal:
      return b.push(getLocal(b, op.a, op.b));
    case OpKind.SetLocal:
      return setLocal(b, op.a, op.b, b.pop());
    case OpKind.GetVariable:
      return getVariable(b);
    case OpKind.SetVariable:
      return setVariable(b);
    case OpKind.PutSelf:
      return b.push(b.activation.self);
    case OpKind.Pop:
      return b.drop(op.a);
    case OpKind.PutValue:
      return b.push(b.constant(op.value));
    case OpKind.DupN:
      slots.push(...b.peek(op.a));
      return;
    case OpKind.Reverse:
      slots.push(...slots.splice(slots.length - op.a).reverse());
      return;
    case OpKind.TopN:
      if (op.a === 0) b.push(evaluated(b, b.pop()));
      return b.push(slots[slots.length - 1 - op.a]);
    case OpKind.SetN:
      slots[slots.length - 1 - op.a] = slots[slots.length - 1];
      return;
    case OpKind.ExpandArray:
      return expandArray(b, op.instruction as InstructionOf<"expandarray">);
    case OpKind.CheckKeyword:
      return b.push(checkKeyword(b, op.a));
    case OpKind.Send:
      return compileSend(b);
    case OpKind.BlockGiven:
      return compileBlockGiven(b);
    case OpKind.Super:
      return compileSuper(b);
    case OpKind.Yield:
      return compileYield(b);
    case OpKind.Leave:
      return returnFrom(b, b.activation, b.pop());
    case OpKind.Throw:
      return compileThrow(b, (op.instruction as InstructionOf<"throw">).kind);
    case OpKind.Operation:
      return compileOperation(b);
    default:
      return;
  }
}

function getVariable(b: Builder): void {
  const site = b.op.variable!;
  const self = b.activation.self;
  const possible = expectShapes(b, self, site);
  if (possible !== null && canRead(possible, site.name)) return b.push(readVariable(b, self, site.name, possible));
  if (skipIfUnused(b, site.shapes.length === 0)) return;
  const read = `${b.ref(site)}.read(${b.box(self)}, ${shapeExpression(b, self)})`;
  b.push(vm.isolation === null ? b.value(read) : b.call(read));
}

function setVariable(b: Builder): void {
  const site = b.op.variable!;
  const self = b.activation.self;
  const possible = expectShapes(b, self, site);
  if (possible !== null && expectWritable(b, possible)) writeVariable(b, self, site.name, possible, b.pop());
  else if (!skipIfUnused(b, site.shapes.length === 0))
    b.call(`${b.ref(site)}.write(${b.box(self)}, ${b.box(b.pop())}, ${shapeExpression(b, self)})`);
}

function expandArray(b: Builder, { count, splat, post }: InstructionOf<"expandarray">): void {
  const [operand] = b.peek(1);
  const isArray = operand instanceof VirtualArray || (!b.op.hasConverted && guardLayout(b, operand, "Array"));
  b.drop(1);
  const array = isArray
    ? operand
    : b.call(`${b.ref(destructure)}(${b.ref(b.op)}, ${b.box(operand)}, d)`, laidOut("Array"));
  const elements = `${array.js}.elements`;
  const slice = (bounds: string): Val =>
    b.value(`new ${b.ref(RArray)}(${elements}.slice(${bounds}))`, laidOut("Array"));
  const parts: Val[] = [];
  if (array instanceof VirtualArray) {
    const start = post ? Math.max(array.elements.length - count, 0) : 0;
    for (let index = 0; index < count; index++) parts.push(elementAt(b, array, start + index));
    const rest = post ? array.elements.slice(0, start) : array.elements.slice(count);
    if (splat) parts.splice(post ? 0 : count, 0, newArray(b, b.position, rest));
  } else if (post) {
    const start = b.temporary(`Math.max(${elements}.length - ${count}, 0)`);
    if (splat) parts.push(slice(`0, ${start}`));
    for (let index = 0; index < count; index++) parts.push(b.value(`${elements}[${start} + ${index}] ?? null`));
  } else {
    for (let index = 0; index < count; index++) parts.push(elementAt(b, array, index));
    if (splat) parts.push(slice(`${count}`));
  }
  b.frame.slots.push(...parts.reverse());
}
