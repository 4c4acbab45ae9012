import { CallFlag, type Instruction, type Opcode } from "../bytecode/instruction.ts";
import { stackEffect } from "../bytecode/stack-effect.ts";
import type { Assumption } from "../object/assumption.ts";
import type { RHash } from "../object/hash.ts";
import type { RModule } from "../object/module.ts";
import type { RString } from "../object/string.ts";
import type { Value } from "../object/value.ts";
import { CallSite } from "./call-site.ts";
import { Code, type ResumePoint } from "./code.ts";
import { simpleLiteral } from "./literals.ts";
import type { Operation } from "./operations.ts";
import * as steps from "./steps.ts";
import { VariableSite } from "./variable-site.ts";

/** What the interpreter and the JIT tell apart. Every other instruction is an `Operation`. */
export const enum OpKind {
  Operation,
  GetLocal,
  SetLocal,
  GetVariable,
  SetVariable,
  PutValue,
  PutSelf,
  Pop,
  DupN,
  Reverse,
  TopN,
  SetN,
  ExpandArray,
  CheckKeyword,
  Send,
  BlockGiven,
  Super,
  Yield,
  Leave,
  Throw,
  Jump,
  BranchIf,
  BranchUnless,
  BranchNil,
  /** Hands the frame back to the tracer. No instruction links to it. */
  Pause,
}

const REARRANGING: readonly OpKind[] = [OpKind.DupN, OpKind.Reverse, OpKind.SetN, OpKind.ExpandArray];

/** The interpreter's own cases never use theirs. */
function stepFor(kind: OpKind): steps.Step {
  switch (kind) {
    case OpKind.GetVariable:
      return steps.stepGetVariable;
    case OpKind.SetVariable:
      return steps.stepSetVariable;
    case OpKind.DupN:
      return steps.stepDupN;
    case OpKind.Reverse:
      return steps.stepReverse;
    case OpKind.SetN:
      return steps.stepSetN;
    case OpKind.ExpandArray:
      return steps.stepExpandArray;
    case OpKind.CheckKeyword:
      return steps.stepCheckKeyword;
    case OpKind.Send:
      return steps.stepSend;
    case OpKind.BlockGiven:
      return steps.stepBlockGiven;
    case OpKind.Super:
      return steps.stepSuper;
    case OpKind.Yield:
      return steps.stepYield;
    case OpKind.Throw:
      return steps.stepThrow;
    default:
      return steps.stepOperation;
  }
}

export const VARIES = -1;

/** An instruction linked into one Code. All have the same fields, so that V8 sees one layout. */
export class Op {
  readonly instruction: Instruction;
  readonly owner: Code;
  readonly pops: number;
  readonly pushes: number;
  readonly step: steps.Step;
  readonly pushesResult: boolean;
  kind: OpKind = OpKind.Operation;
  /** The instruction's numeric operands. */
  a: number = 0;
  b: number = 0;
  /** The result of an Operation that is known already: a literal, or a constant while `assumptions` hold. */
  value: Value | undefined = undefined;
  assumptions: readonly Assumption[] | null = null;
  /** While this holds, its constant is defined nowhere and is left to `const_missing`. */
  absence: Assumption | null = null;
  /** What `getconstant` has found in each module. */
  scopedConstants: { readonly assumption: Assumption; readonly values: WeakMap<RModule, Value> } | null = null;
  /** What a Hash literal is copied from, or null if its keys vary. */
  hashModel: RHash | null | undefined = undefined;
  site: CallSite | null = null;
  variable: VariableSite | null = null;
  block: Code | null = null;

  /** How often a frame has been resumed here, or has looped back to here. */
  heat: number = 0;
  resumePoints: ResumePoint | null = null;
  /** What performs an Operation, once it has run. */
  operation: Operation<Opcode> | null = null;
  /** Whether it uses the frame's `$~`, `$_` or flip-flops. */
  needsCell: boolean = false;
  /** A String literal's frozen original. */
  literal: RString | null = null;
  /** Whether a splat or a multiple assignment has met something other than an Array, or a list of patterns has needed a call. */
  hasConverted: boolean = false;
  /** The length of every Array that has been splatted here. */
  splatLength: number | null = null;

  constructor(instruction: Instruction, owner: Code) {
    this.instruction = instruction;
    this.owner = owner;
    ({ pops: this.pops, pushes: this.pushes } = stackEffect(instruction));
    if ("call" in instruction) this.site = new CallSite(instruction.call, { code: owner, line: instruction.line });
    this.link(instruction);
    this.step = stepFor(this.kind);
    this.pushesResult = this.pushes > 0 && !REARRANGING.includes(this.kind);
  }

  /** The known result, if it still holds. */
  get cached(): Value | undefined {
    const { assumptions } = this;
    if (assumptions !== null)
      for (let index = 0; index < assumptions.length; index++) if (!assumptions[index].valid) return undefined;
    return this.value;
  }

  private is(kind: OpKind, a: number = 0, b: number = 0): void {
    this.kind = kind;
    this.a = a;
    this.b = b;
  }

  private link(instruction: Instruction): void {
    const owner = this.owner;
    switch (instruction.op) {
      // The send that follows `splatkw` converts its own keywords.
      case "nop":
      case "splatkw":
        return this.is(OpKind.Pop, 0);
      case "getlocal":
        return this.is(OpKind.GetLocal, instruction.index, instruction.level);
      case "setlocal":
        return this.is(OpKind.SetLocal, instruction.index, instruction.level);
      case "getinstancevariable":
      case "setinstancevariable":
        this.variable = new VariableSite(instruction.name);
        return this.is(instruction.op === "getinstancevariable" ? OpKind.GetVariable : OpKind.SetVariable);
      case "definedivar":
        this.variable = new VariableSite(instruction.name);
        return;
      case "putnil":
        this.value = null;
        return this.is(OpKind.PutValue);
      case "putobject":
        this.value = simpleLiteral(instruction.value);
        return this.is(this.value === undefined ? OpKind.Operation : OpKind.PutValue);
      case "putself":
        return this.is(OpKind.PutSelf);
      case "pop":
        return this.is(OpKind.Pop, 1);
      case "adjuststack":
        return this.is(OpKind.Pop, instruction.count);
      case "dup":
        return this.is(OpKind.TopN, 0);
      case "dupn":
        return this.is(OpKind.DupN, instruction.count);
      case "swap":
        return this.is(OpKind.Reverse, 2);
      case "opt_reverse":
        return this.is(OpKind.Reverse, instruction.count);
      case "topn":
        return this.is(OpKind.TopN, instruction.offset);
      case "setn":
        return this.is(OpKind.SetN, instruction.offset);
      case "expandarray":
        return this.is(OpKind.ExpandArray);
      case "checkkeyword":
        return this.is(OpKind.CheckKeyword, instruction.index);
      case "send":
      case "invokesuper":
        if (instruction.block !== null) this.block = new Code(instruction.block, owner.scope, owner.method, owner);
        return this.is(instruction.op === "send" ? OpKind.Send : OpKind.Super);
      case "invokeblock":
        return this.is(OpKind.Yield);
      case "once":
        this.block = new Code(instruction.body, owner.scope, owner.method, owner);
        return;
      case "leave":
        return this.is(OpKind.Leave);
      case "throw":
        return this.is(OpKind.Throw);
      case "jump":
        return this.is(OpKind.Jump, instruction.target);
      case "branchif":
        return this.is(OpKind.BranchIf, instruction.target);
      case "branchunless":
        return this.is(OpKind.BranchUnless, instruction.target);
      case "branchnil":
        return this.is(OpKind.BranchNil, instruction.target);
      case "getspecial":
      case "setspecial":
      case "checkmatch":
        this.needsCell = true;
        return;
      case "opt_str_freeze":
      case "opt_str_uminus":
      case "objtostring":
        return;
      default:
        if ("call" in instruction) {
          const { name, argc, flags } = instruction.call;
          this.is(name === "block_given?" && argc === 0 && flags & CallFlag.FCALL ? OpKind.BlockGiven : OpKind.Send);
        }
    }
  }
}
