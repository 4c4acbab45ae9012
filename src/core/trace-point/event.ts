import type { MethodEntry } from "../../object/method-entry.ts";
import type { RModule } from "../../object/module.ts";
import type { Value } from "../../object/value.ts";
import { type Env, homeOf, methodContextOf } from "../../vm/env.ts";
import { escape } from "../../vm/proc.ts";
import { RBinding } from "../binding/environment.ts";

export const EVENT_NAMES = [
  "line",
  "call",
  "return",
  "c_call",
  "c_return",
  "b_call",
  "b_return",
  "class",
  "end",
  "raise",
  "rescue",
  "thread_begin",
  "thread_end",
  "fiber_switch",
  "script_compiled",
] as const;

export type EventName = (typeof EVENT_NAMES)[number];

export interface TraceEvent {
  readonly name: EventName;
  /** The Ruby code in which it happened. A thread's own events have none. */
  readonly env: Env | null;
  readonly line: number;
  readonly self: Value;
  /** The builtin that is being called, is returning or has raised. */
  readonly builtin?: MethodEntry;
  /** What is returned, raised, rescued or compiled. */
  readonly value?: Value;
}

interface EventMethod {
  readonly name: string;
  readonly callee: string;
  readonly owner: RModule;
}

/** The name that each traced call of a method used, where that is known. */
export const calledNames = new WeakMap<Env, string>();

export function methodOfEvent({ builtin, env }: TraceEvent): EventMethod | null {
  if (builtin !== undefined) return { name: builtin.originalName, callee: builtin.name, owner: builtin.owner };
  const method = env && methodContextOf(env);
  if (method === null) return null;
  const callee = method.alias ?? calledNames.get(homeOf(env!)) ?? method.name;
  return { name: method.name, callee, owner: method.owner };
}

export function bindingOfEvent({ name, env, line }: TraceEvent): RBinding | null {
  if (env === null || name === "c_call" || name === "c_return") return null;
  env.captured = true;
  escape(homeOf(env).block);
  return new RBinding(env, { path: env.code.sequence.path, line });
}
