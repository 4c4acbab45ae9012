import { vm } from "../vm/state.ts";

/** Turns the JIT on for the running VM. */
export function enableJit(): void {
  vm.compiler = null;
}
