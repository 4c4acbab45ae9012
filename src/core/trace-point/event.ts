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
  /** The builtin that is being called or is returning. */
  readonly builtin?: MethodEntry;
  /** What is returned, raised, rescued or compiled. */
  readonly value?: Value;
}

interface EventMethod {
  readonly name: string;
  readonly callee: string;
  readonly owner: RModule;
}

export function methodOfEvent({ builtin, env }: TraceEvent): EventMethod | null {
  if (builtin !== undefined) return { name: builtin.originalName, callee: builtin.name, owner: builtin.owner };
  const method = env && methodContextOf(env);
  return method && { name: method.name, callee: method.alias ?? method.name, owner: method.owner };
}

export function bindingOfEvent({ builtin, env, line }: TraceEvent): RBinding | null {
  if (env === null || builtin !== undefined) return null;
  env.captured = true;
  escape(homeOf(env).block);
  return new RBinding(env, { path: env.code.sequence.path, line });
}
