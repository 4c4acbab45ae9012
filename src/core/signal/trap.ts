import { processId } from "../../host/process.ts";
import { sendSignal, setDisposition } from "../../host/signals.ts";
import { argumentError, arityError, rubyError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { type Outcome, type Task, settle } from "../../object/result.ts";
import { RString, asciiString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { checkInterrupts, interruptMain, raiseInMain } from "../../scheduler/interrupts.ts";
import { send } from "../../vm/call.ts";
import { toInt } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { RProc, escape } from "../../vm/proc.ts";
import { enterVM, perVM, runningVM, vm } from "../../vm/state.ts";
import { systemCall, systemError } from "../errno/system-error.ts";
import { hasEnded } from "../process/children.ts";
import { signalException } from "./exceptions.ts";
import { HIGHEST_SIGNAL, signalName, signalNamed, signalTable, signalText } from "./names.ts";

/** Those that raise in the main thread unless they are trapped. */
const RAISING = ["INT", "HUP", "TERM", "QUIT", "ALRM", "USR1", "USR2"];
const RESERVED = ["SEGV", "BUS", "ILL", "FPE", "VTALRM"];

type Behaviour = "DEFAULT" | "SYSTEM_DEFAULT" | "IGNORE" | "EXIT";

const BEHAVIOURS: ReadonlyMap<string, Behaviour> = new Map([
  ["", "IGNORE"],
  ["SIG_IGN", "IGNORE"],
  ["IGNORE", "IGNORE"],
  ["SIG_DFL", "DEFAULT"],
  ["DEFAULT", "DEFAULT"],
  ["SYSTEM_DEFAULT", "SYSTEM_DEFAULT"],
  ["EXIT", "EXIT"],
]);

/** Nil ignores the signal. One that is absent is left to the system. */
const handlers = perVM(() => new Map<number, Behaviour | Value>());

function runHandler(handler: Value, signal: number): Outcome {
  return handler instanceof RString ? send(vm.main, "eval", handler) : send(handler, "call", signal);
}

function deliver(signal: number): void {
  const handler = handlers().get(signal) ?? null;
  if (handler === "DEFAULT") raiseInMain(signalException(signal));
  else if (handler === "EXIT") raiseInMain(rubyError("SystemExit", "exit", { status: 0 }));
  else if (handler !== null && typeof handler !== "string") interruptMain(() => runHandler(handler, signal));
}

function install(signal: number, handler: Behaviour | Value): void {
  const name = signalName(signal) ?? "";
  // A write to a closed pipe must fail and not kill.
  if (handler === "DEFAULT" && !RAISING.includes(name) && signal !== 0)
    handler = name === "PIPE" ? "IGNORE" : "SYSTEM_DEFAULT";
  handlers().set(signal, handler);
  if (signal === 0) return;
  const owner = runningVM();
  const arrived = (): void => {
    enterVM(owner);
    deliver(signal);
  };
  setDisposition(signal, handler === "SYSTEM_DEFAULT" ? "default" : arrived);
}

/** Gives the process's signals to the running VM, as the command does and an embedding host may not want. */
export function takeOverSignals(): void {
  for (const name of RAISING) install(signalNamed(name), "DEFAULT");
}

/** Whether some signal would run the program's own code. */
export function hasTrap(): boolean {
  return [...handlers()].some(([signal, handler]) => signal !== 0 && handler !== null && typeof handler !== "string");
}

/** `trap("EXIT")` runs before the `at_exit` blocks. */
export function* runExitTrap(): Task<void> {
  const handler = handlers().get(0) ?? null;
  handlers().delete(0);
  if (handler !== null && typeof handler !== "string") yield* settle(runHandler(handler, 0));
}

function* trap(_self: Value, given: Value, command: Value | undefined, block: RProc | null): Task {
  const signal = typeof given === "number" ? given : signalNamed(yield* signalText(given));
  if (signal < 0 || signal > HIGHEST_SIGNAL) throw argumentError(`invalid signal number (${signal})`);
  const name = signalName(signal) ?? "";
  if (RESERVED.includes(name)) throw argumentError(`can't trap reserved signal: SIG${name}`);
  if (command === undefined && block === null) throw argumentError("tried to create Proc object without a block");
  if (name === "KILL" || name === "STOP") throw systemError("EINVAL", `SIG${name}`);
  if (vm.isolation !== null) {
    const handler = command === undefined ? block : command;
    return yield* vm.isolation.askMain(
      "trap",
      signal,
      handler instanceof RProc ? vm.isolation.share(handler) : handler,
    );
  }
  const text = command instanceof RSymbol ? command.name : command instanceof RString ? command.text : null;
  const previous = handlers().get(signal);
  install(
    signal,
    command === undefined ? escape(block) : ((text === null ? undefined : BEHAVIOURS.get(text)) ?? command),
  );
  if (previous === undefined) return asciiString(signal === 0 || name === "CHLD" ? "DEFAULT" : "SYSTEM_DEFAULT");
  return typeof previous === "string" ? asciiString(previous) : previous;
}

const signalModule = core.module("Signal");

signalModule.moduleFunction("trap", [param.value, param.optionalValue, param.block], trap);
core.module("Kernel").moduleFunction("trap", [param.value, param.optionalValue, param.block], trap);

signalModule.moduleFunction("signame", [param.int], (_, signal) => {
  const name = signalName(signal);
  return name === undefined ? null : asciiString(name);
});

signalModule.moduleFunction("list", [], () => {
  const list = new RHash();
  for (const [name, signal] of signalTable()) list.set(asciiString(name), signal);
  return list;
});

core.module("Process").moduleFunction("kill", [param.rest], function* (_, args) {
  if (args.length < 2) throw arityError(args.length, 2, Infinity);
  const [given, ...targets] = args;
  const text = typeof given === "number" ? null : yield* signalText(given);
  const toGroup = text === null ? (given as number) < 0 : text.startsWith("-");
  const signal = text === null ? Math.abs(given as number) : signalNamed(text.slice(Number(toGroup)));
  for (const target of targets) {
    const pid = toGroup ? -(yield* toInt(target)) : yield* toInt(target);
    // The event loop would report it only later, and a signal to oneself has arrived when `kill` returns.
    if (pid === processId() && signal !== 0 && handlers().has(signal) && handlers().get(signal) !== "SYSTEM_DEFAULT")
      deliver(signal);
    // A child that has ended can be signalled until it is waited for.
    else if (!hasEnded(pid)) systemCall(() => sendSignal(pid, signal));
  }
  return yield checkInterrupts(targets.length);
});
