import { RArray } from "../object/array.ts";
import { type ClassChange, applyChange } from "../object/class-change.ts";
import { type PendingConstant, constantEntry } from "../object/constant-entry.ts";
import { moduleName } from "../object/describe.ts";
import type { RException } from "../object/exception.ts";
import { getInstanceVariable } from "../object/instance-variables.ts";
import { RModule } from "../object/module.ts";
import type { Task } from "../object/result.ts";
import { type RSymbol, symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { classes } from "../object/world.ts";
import { currentThread } from "../scheduler/current.ts";
import type { Gvl } from "../scheduler/gvl.ts";
import { scopeOf } from "../vm/env.ts";
import { Closure, type RProc } from "../vm/proc.ts";
import { callerFrame } from "../vm/stack.ts";
import { type Isolation, vm } from "../vm/state.ts";
import { node } from "./node.ts";
import { constantAspect } from "./replication/aspects.ts";
import { isLibraryProc } from "./replication/methods.ts";
import { askMain, declareService } from "./services.ts";
import { isShareable, isolationError, shareableCopy } from "./transfer/shareable.ts";

// Only workers run Ractors other than the main one, so the rules hold for a whole VM and no cache has to check them.

/** Globals that each Ractor, thread or frame has its own of, or that nothing can change. */
const OPEN_GLOBALS = new Set(
  "$stdin $stdout $> $stderr $VERBOSE $-v $-w $-W $DEBUG $-d $-a $-l $-p $-i $/ $-0 $$ $? $! $@ $~ $_ $& $` $' $+".split(
    " ",
  ),
);

/** Each VM has its own, but they stand for the main Ractor's. */
const UNSHAREABLE_BUILTINS = ["STDIN", "STDOUT", "STDERR", "ARGV", "ARGF", "TOPLEVEL_BINDING"];

// A service's answer is the value in an Array, or one of these.
const UNDEFINED = null;
const UNSHAREABLE = false;

function answerFor(value: Value | undefined): Value {
  return value === undefined ? UNDEFINED : isShareable(value) ? new RArray([value]) : UNSHAREABLE;
}

/** An autoload, or a value that was not shareable when it was logged and may have been frozen since. */
export class WithheldConstant implements PendingConstant {
  readonly feature: string | undefined;
  private readonly owner: RModule;
  private readonly name: string;

  constructor(owner: RModule, name: string, feature: string | undefined) {
    this.owner = owner;
    this.name = name;
    this.feature = feature;
  }

  isDefined(): boolean {
    return true;
  }

  *load(): Task<Value | undefined> {
    const answer = yield* askMain("constant", this.owner, symbol(this.name));
    if (answer !== UNSHAREABLE) return (answer as RArray | null)?.elements[0];
    const path = `${moduleName(this.owner)}::${this.name}`;
    // CRuby spells it differently where it finds the constant in an enclosing module.
    const culprit = (yield* this.enclosesCaller()) ? "ractor" : "Ractor";
    throw isolationError(`can not access non-shareable objects in constant ${path} by non-main ${culprit}.`);
  }

  private *enclosesCaller(): Task<boolean> {
    const frame = yield* callerFrame();
    for (let scope = frame && scopeOf(frame.env); scope?.parent; scope = scope.parent) {
      if (scope.subject === this.owner) return true;
    }
    return false;
  }
}

declareService("constant", (module, key) => {
  const { name } = key as RSymbol;
  const entry = (module as RModule).constants.get(name);
  const answer = (value: Value | undefined): Value => {
    const given = answerFor(value);
    if (given instanceof RArray) node().replica!.note(module as RModule, constantAspect(name));
    return given;
  };
  if (!entry?.pending) return answer(entry?.value);
  return (function* (): Task {
    return answer(yield* entry.pending!.load());
  })();
});

declareService("variable", (module, key) => answerFor(getInstanceVariable(module, (key as RSymbol).name)));

function classVariableError(holder: RModule, name: string): RException {
  return isolationError(`can not access class variables from non-main Ractors (${name} from ${moduleName(holder)})`);
}

/** Refuses the changes that only the main Ractor may make. */
export function checkChange(change: ClassChange): void {
  if (change.kind === "classVariable") throw classVariableError(change.target, change.name);
  if (change.kind === "instanceVariable" && change.name.startsWith("@")) {
    throw isolationError("can not set instance variables of classes/modules by non-main Ractors");
  }
  if (change.kind === "constant" && !isShareable(change.entry?.value ?? null)) {
    throw isolationError("can not set constants with non-shareable objects by non-main Ractors");
  }
}

/** The Ractor that first made a method of each Proc. */
const definers = new WeakMap<RProc, Gvl>();

export const ISOLATION: Isolation = {
  askMain,

  checkGlobal(name: string): void {
    if (OPEN_GLOBALS.has(name)) return;
    throw isolationError(`can not access global variable ${name} from non-main Ractor`);
  },

  share: (block) =>
    block instanceof Closure && !isShareable(block) ? shareableCopy(block, block.self, block.isLambda) : block,

  ownerTest(proc: RProc): (() => boolean) | null {
    if (!(proc instanceof Closure) || isLibraryProc(proc) || isShareable(proc)) return null;
    if (!definers.has(proc)) definers.set(proc, currentThread().gvl);
    const owner = definers.get(proc);
    return () => currentThread().gvl === owner;
  },

  classVariableError,

  *withheldVariable(module: Value, name: string): Task {
    if (!(module instanceof RModule)) {
      throw isolationError("can not access instance variables of shareable objects from non-main Ractors");
    }
    const answer = yield* askMain("variable", module, symbol(name));
    if (answer !== UNSHAREABLE) return (answer as RArray | null)?.elements[0] ?? null;
    const problem = "can not get unshareable values from instance variables of classes/modules from non-main Ractors";
    throw isolationError(`${problem} (${name} from ${moduleName(module)})`);
  },
};

/** Makes the running VM one that hosts Ractors other than the main one. */
export function isolateVM(): void {
  const target = classes.Object;
  vm.isolation = ISOLATION;
  for (const name of UNSHAREABLE_BUILTINS) {
    const pending = new WithheldConstant(target, name, undefined);
    applyChange({ kind: "constant", target, name, entry: { ...constantEntry(null), value: undefined, pending } });
  }
}
