import { SystemFailure } from "./errors.ts";
import { isGuest } from "./guest.ts";
import { systemConstants } from "./process.ts";
import { simulation } from "./simulation.ts";

/** What a signal does: call a function, or what the system does by default. */
export type Disposition = (() => void) | "default";

const listeners = new Map<number, () => void>();

function eventName(signal: number): NodeJS.Signals | undefined {
  const numbers = systemConstants("signals");
  return Object.keys(numbers).find((name) => numbers[name] === signal) as NodeJS.Signals | undefined;
}

/** Signals reach only the main thread. */
export function setDisposition(signal: number, disposition: Disposition): void {
  if (simulation !== null) return simulation.setSignalHandler(signal, disposition === "default" ? null : disposition);
  const name = eventName(signal);
  if (name === undefined) return;
  const previous = listeners.get(signal);
  // Node restores the default only when the last listener goes, even for the signals that it ignores from the start.
  const listener = disposition === "default" ? (): void => {} : disposition;
  process.on(name, listener);
  listeners.set(signal, listener);
  if (previous !== undefined) process.off(name, previous);
  if (disposition !== "default") return;
  process.off(name, listener);
  listeners.delete(signal);
}

/** A negative `pid` names a process group. */
export function sendSignal(pid: number, signal: number): void {
  if (isGuest() && signal !== 0 && (pid === 0 || Math.abs(pid) === process.pid)) throw new SystemFailure("EPERM");
  if (simulation !== null && signal !== 0) {
    if (pid === process.pid) return simulation.receiveSignal(signal, listeners.get(signal) ?? null);
    simulation.signalOthers();
  }
  process.kill(pid, signal);
}

/** Ends the process as the signal does by default, so that its parent sees the signal. */
export function dieOf(signal: number): never {
  if (isGuest()) process.exit(128 + signal);
  const { SIGKILL, SIGSTOP } = systemConstants("signals");
  if (signal !== SIGKILL && signal !== SIGSTOP) setDisposition(signal, "default");
  process.kill(process.pid, signal);
  process.exit(1);
}
