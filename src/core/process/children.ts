import { type ChildRequest, findProgram, startChild } from "../../host/child.ts";
import { getVariable } from "../../host/environment.ts";
import { exitProcess, limitOption } from "../../host/process.ts";
import { dieOf } from "../../host/signals.ts";
import { RArray } from "../../object/array.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { type Integer, type Value, isTruthy } from "../../object/value.ts";
import { currentFiberScheduler } from "../../scheduler/current.ts";
import { wait } from "../../scheduler/wait.ts";
import { send } from "../../vm/call.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";
import { systemCall, systemError } from "../errno/system-error.ts";
import { standardStream } from "../io/globals.ts";
import { hasSchedulerHook } from "../io/hooks.ts";
import { type RIO, descriptorOf, numbering, writerOf } from "../io/io.ts";
import { flush, flushStandardOutput, giveBackInput } from "../io/output.ts";
import { RStatus, setLastStatus } from "./status.ts";

const WNOHANG = 1;

interface Child {
  readonly pid: number;
  readonly ownGroup: boolean;
  /** Null while it runs. */
  bits: number | null;
}

/** Node reaps each child as it ends, so this table stands in for the kernel's until Ruby waits for it. */
const family = perVM(() => ({ children: new Map<number, Child>(), waiters: new Set<() => void>() }));

function candidates(pid: number): Child[] {
  const { children } = family();
  if (pid === -1 || pid === 0) return [...children.values()].filter((child) => pid === -1 || !child.ownGroup);
  const child = children.get(Math.abs(pid));
  return child !== undefined && (pid > 0 || child.ownGroup) ? [child] : [];
}

/** Null if told not to wait and none has ended. A status with a pid of -1 if there is no such child. */
function* reap(pid: number, flags: number): Task<RStatus | null> {
  const { children, waiters } = family();
  if ((flags & WNOHANG) === 0 && hasSchedulerHook("process_wait")) {
    const status = yield send(currentFiberScheduler(), "process_wait", pid, flags);
    return status instanceof RStatus ? status : null;
  }
  for (;;) {
    const waitedFor = candidates(pid);
    const ended = waitedFor.find((child) => child.bits !== null);
    if (waitedFor.length === 0) return new RStatus(-1, 0);
    if (ended !== undefined) {
      children.delete(ended.pid);
      return new RStatus(ended.pid, ended.bits!);
    }
    if ((flags & WNOHANG) !== 0) return null;
    yield* wait("process", (wake) => {
      waiters.add(wake);
      return () => void waiters.delete(wake);
    });
  }
}

export function* reapForPipe(pid: number): Task<void> {
  setLastStatus(yield* reap(pid, 0));
}

export function hasEnded(pid: number): boolean {
  return (family().children.get(pid)?.bits ?? null) !== null;
}

function* waitForChild(pid: number | undefined, flags: number | null | undefined): Task<RStatus | null> {
  const status = yield* reap(pid ?? -1, flags ?? 0);
  if (status?.pid === -1) throw systemError("ECHILD");
  setLastStatus(status);
  return status;
}

const processModule = core.module("Process");
const waitParams = [param.optional(param.int), param.optional(param.nullable(param.int))] as const;

processModule.constant("WNOHANG", () => WNOHANG);
processModule.constant("WUNTRACED", () => 2);

processModule.moduleFunction(["wait", "waitpid"], waitParams, function* (_, pid, flags) {
  return (yield* waitForChild(pid, flags))?.pid ?? null;
});

processModule.moduleFunction(["wait2", "waitpid2"], waitParams, function* (_, pid, flags) {
  const status = yield* waitForChild(pid, flags);
  return status && new RArray([status.pid, status]);
});

core.class("Process::Status").singletonMethod("wait", waitParams, (_, pid, flags) => reap(pid ?? -1, flags ?? 0));

function* sharedNumber(io: RIO | null, target: number): Task<number | null> {
  if (io === null || !io.descriptor) return null;
  const side = target === 1 || target === 2 ? writerOf(io) : io;
  yield* flush(side);
  if (side.number !== 0) giveBackInput(side);
  return systemCall(() => descriptorOf(side).share());
}

const bytesOf = (strings: Value): string[] => (strings as RArray).elements.map((string) => (string as RString).bytes);

/** `plan` is what `Process.__plan` made of the arguments of `spawn`. */
function* requestFor(plan: RHash): Task<ChildRequest> {
  const field = (name: string): Value => plan.getSymbol(symbol(name)) ?? null;
  const environment = new Map((field("env") as RArray).elements.map((pair) => bytesOf(pair) as [string, string]));
  const name = (field("program") as RString).bytes;
  let program = systemCall(() => findProgram(name, environment.get("PATH") ?? getVariable("PATH")), name);
  let args = bytesOf(field("args"));
  const limits = (field("limits") as RArray).elements.map((limit) => (limit as RArray).elements as Integer[]);
  if (limits.length > 0) {
    const options = limits.map(([resource, soft, hard]) =>
      systemCall(() => limitOption(Number(resource), BigInt(soft), BigInt(hard))),
    );
    args = ["prlimit", ...options, "--", program, ...args.slice(1)];
    program = systemCall(() => findProgram("prlimit", undefined), "prlimit");
  }
  yield* flushStandardOutput();
  const descriptors: (number | null)[] = [];
  for (const [target, io] of (field("streams") as RArray).elements.entries()) {
    descriptors.push(yield* sharedNumber(io as RIO | null, target));
  }
  const directory = (field("chdir") as RString | null)?.bytes ?? null;
  return {
    program,
    args,
    environment,
    directory,
    descriptors,
    ownGroup: isTruthy(field("pgroup")),
    umask: field("umask") as number | null,
  };
}

primitives.method("spawn", [param.hash], function* (_, plan) {
  const request = yield* requestFor(plan);
  const { children, waiters } = family();
  const ended = (pid: number, bits: number): void => {
    children.get(pid)!.bits = bits;
    for (const wake of waiters) wake();
  };
  const pid = systemCall(() => startChild(request, ended), (plan.getSymbol(symbol("program")) as RString).bytes);
  children.set(pid, { pid, ownGroup: request.ownGroup, bits: null });
  return pid;
});

/** STDIN and its kin, whatever has become of the constants. */
primitives.method("standard_stream", [param.int], (_, number) => standardStream(number as 0 | 1 | 2));

primitives.method("inherited_streams", [], () => new RArray([...numbering().inherited]));

/** The end of `exec`, which Node lacks: this process outlives the program and then ends as that did. */
primitives.method("exit_like", [param.value], (_, status) => {
  const { signal, exitStatus } = status as RStatus;
  return signal === null ? exitProcess(exitStatus!) : dieOf(signal);
});
