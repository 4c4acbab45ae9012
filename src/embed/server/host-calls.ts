import { flushStandardOutput } from "../../core/io/output.ts";
import { instanceShapeOf } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { rubyError } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import type { Result, Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { currentFiberScheduler, scheduler } from "../../scheduler/current.ts";
import { launch } from "../../scheduler/lifecycle.ts";
import { reasons } from "../../scheduler/reason.ts";
import { RThread } from "../../scheduler/thread.ts";
import { NativeFiberScheduler, Wait, type WaitStarter, afterWaking, wait } from "../../scheduler/wait.ts";
import { send } from "../../vm/call.ts";
import { ActionFrame } from "../../vm/frame.ts";
import { defineExtension, installExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { NativeProc, escape } from "../../vm/proc.ts";
import { perVM, vm } from "../../vm/state.ts";
import { runTask } from "../../vm/task.ts";
import { type Answer, type HostFailure, Imports, type Question, type ToClient } from "../protocol.ts";
import { ServerValues } from "./values.ts";

// How Ruby calls JavaScript.

const FEATURE = "rutile/javascript";

/** The embedded VM's. Ractors have none. */
const installed = perVM((): { calls: HostCalls | null } => ({ calls: null }));

export function startHostThread(body: () => Result): void {
  const thread = new RThread(instanceShapeOf(classNamed("Thread")), scheduler().mainThread.gvl);
  launch(thread, new ActionFrame(body));
}

/**
 * A fiber scheduler that is written in Ruby must be told to `unblock` by Ruby code. So another thread does the
 * waiting, which also shows deadlock detection that there is hope.
 */
function* waitForHost(start: WaitStarter): Task<unknown> {
  const hooks = currentFiberScheduler();
  if (hooks === null || hooks instanceof NativeFiberScheduler) return yield* wait("host", start);
  const pending = new Wait({ ...reasons.host, hook: "block" }, null, null, Infinity);
  let state: "waiting" | "answered" | "left" = "waiting";
  let wakeCourier = (): void => {};
  const become = (next: typeof state): void => {
    state = next;
    wakeCourier();
  };
  function* courier(): Task {
    if (state === "waiting") yield* wait("host", (wake) => void (wakeCourier = wake));
    if (state === "answered") pending.wake();
    return yield afterWaking(null);
  }
  startHostThread(() => runTask(courier()));
  const stop = start(() => become("answered"));
  try {
    return yield pending.block();
  } finally {
    become("left");
    stop?.();
  }
}

class RHostObject extends RBasic {}

export class HostCalls {
  readonly values: ServerValues;
  private readonly post: (message: ToClient) => void;
  private readonly askers: Map<number, (answer: Answer) => void> = new Map();
  private questionCount: number = 0;

  constructor(post: (message: ToClient) => void) {
    this.post = post;
    this.values = new ServerValues(new Imports((id) => post({ kind: "release", id })), {
      object: () => new RHostObject(instanceShapeOf(classNamed("Rutile::JavaScriptObject"))),
      function: () => this.newFunction(),
    });
  }

  /** Call it from a Task. */
  install(): void {
    installed().calls = this;
    installExtension(FEATURE);
  }

  answer(id: number, answer: Answer): void {
    this.askers.get(id)?.(answer);
  }

  *ask(op: Question["op"], handle: object, name: string, args: Value[]): Task {
    const id = ++this.questionCount;
    const operands = yield* this.values.write(new RArray(args), "value");
    let answer!: Answer;
    yield* flushStandardOutput();
    yield* waitForHost((wake) => {
      this.askers.set(id, (given) => {
        answer = given;
        wake();
      });
      this.post({ kind: "ask", id, question: { op, target: this.values.imports.idOf(handle)!, name, operands } });
      return () => {
        this.askers.delete(id);
        if (answer === undefined) this.post({ kind: "withdraw", id });
      };
    });
    if ("failure" in answer) throw yield* this.exceptionFor(answer.failure);
    return yield* this.values.read(answer.value);
  }

  /** Keywords arrive as a Map after the arguments, and a block as a function after that. */
  private newFunction(): NativeProc {
    const proc: NativeProc = new NativeProc((args, keywords, block) =>
      this.ask("apply", proc, "", args.concat(keywords ?? [], escape(block) ?? [])),
    );
    return escape(proc);
  }

  private *exceptionFor({ name, message, backtrace, thrown }: HostFailure): Task<RException> {
    const value = yield* this.values.read(thrown);
    if (value instanceof RException) return value;
    const error = rubyError("Rutile::JavaScriptError", message, { name: newString(name), thrown: value });
    const callers = (yield send(vm.main, "caller", 0)) as RArray;
    error.backtrace = new RArray([...backtrace.map(newString), ...callers.elements]);
    return error;
  }
}

defineExtension(FEATURE, (library) => {
  const ask = (...args: Parameters<HostCalls["ask"]>): Task => installed().calls!.ask(...args);
  const object = library.class<RHostObject>("Rutile::JavaScriptObject", { allocate: null });
  object.method("await", [], (self) => ask("await", self, "", []));
  object.method("[]", [param.name], (self, name) => ask("get", self, name, []));
  object.method("call", [param.name, param.rest, param.block], (self, name, args, block) =>
    ask("send", self, name, args.concat(escape(block) ?? [])),
  );

  const error = library.class<RException>("Rutile::JavaScriptError", { superclass: "StandardError" });
  error.method("name", [], (self) => self.details?.name ?? null);
  error.method("thrown", [], (self) => self.details?.thrown ?? null);
});
