import type { Sequence } from "../../bytecode/sequence.ts";
import { argumentError, withInspected } from "../../object/errors.ts";
import type { Value } from "../../object/value.ts";
import type { Code } from "../../vm/code.ts";
import { Env } from "../../vm/env.ts";
import { Closure, escape } from "../../vm/proc.ts";
import { isShareable, isolationError } from "./shareable.ts";

/** One instruction's use of a variable that is `level` scopes outside the sequence that was asked about. */
interface Use {
  readonly level: number;
  readonly index: number;
  readonly assigns: boolean;
}

interface Usage {
  readonly uses: Use[];
  yields: boolean;
}

const usages = new WeakMap<Sequence, Usage>();

/** What a sequence and the blocks in it do with its own variables and those around it. */
function usageOf(sequence: Sequence): Usage {
  let usage = usages.get(sequence);
  if (usage === undefined) usages.set(sequence, (usage = collectUsage(sequence, 0, { uses: [], yields: false })));
  return usage;
}

function collectUsage(sequence: Sequence, nesting: number, usage: Usage): Usage {
  for (const instruction of sequence.instructions) {
    if ((instruction.op === "getlocal" || instruction.op === "setlocal") && instruction.level >= nesting) {
      usage.uses.push({
        level: instruction.level - nesting,
        index: instruction.index,
        assigns: instruction.op === "setlocal",
      });
    }
    usage.yields ||= instruction.op === "invokeblock";
    const inner = instruction.op === "once" ? instruction.body : "block" in instruction ? instruction.block : null;
    if (inner !== null) collectUsage(inner, nesting + 1, usage);
  }
  return usage;
}

function outerCode(code: Code, level: number): Code {
  return level === 0 ? code : outerCode(code.parent!, level - 1);
}

function refuseUses(code: Code, action: string, isRefused: (use: Use) => boolean): void {
  const { uses, yields } = usageOf(code.sequence);
  const names = new Set<string>();
  for (const use of uses) {
    if (use.level > 0 && isRefused(use)) names.add(outerCode(code, use.level).sequence.locals[use.index]);
  }
  const outer = `accesses outer variables (${[...names].join(", ")})`;
  if (names.size > 0) throw argumentError(`can not ${action} because it ${outer}${yields ? " and uses 'yield'" : ""}.`);
  if (yields) throw argumentError(`can not ${action} because it uses 'yield'.`);
}

const isolated = new WeakSet<Sequence>();

/** The block of a Ractor may use no outer variable at all. */
export function checkIsolated(code: Code): void {
  if (isolated.has(code.sequence)) return;
  refuseUses(code, "isolate a Proc", () => true);
  isolated.add(code.sequence);
}

/** Environments for the code around a block, in which every variable is nil. */
export function emptyEnv(code: Code, self: Value, like: Env | null = null): Env {
  const outer = code.parent === null ? null : emptyEnv(code.parent, self, like?.closure?.env);
  const closure = outer && escape(new Closure(code, outer, self, false, like?.closure?.context));
  return new Env(
    code,
    self,
    null,
    closure,
    code.sequence.locals.map(() => null),
    true,
  );
}

function outerEnv(env: Env, level: number): Env {
  return level === 0 ? env : outerEnv(env.closure!.env, level - 1);
}

function isReassigned({ sequence, signature }: Code, index: number): boolean {
  const assignments = usageOf(sequence).uses.filter((use) => use.assigns && use.level === 0 && use.index === index);
  const isRequiredParameter = index < signature.lead;
  return assignments.length + Number(isRequiredParameter) > 1;
}

/** A private copy of the outer variables that a block reads, which must be shareable and never change. */
export function snapshotEnv({ code, env }: Closure, self: Value): Env {
  refuseUses(code, "make a Proc shareable", (use) => use.assigns);
  const snapshot = emptyEnv(env.code, self, env);
  for (const { level, index } of usageOf(code.sequence).uses) {
    if (level === 0) continue;
    const source = outerEnv(env, level - 1);
    const value = source.locals[index] ?? null;
    const name = source.code.sequence.locals[index];
    const problem = "cannot make a shareable Proc because";
    if (isReassigned(source.code, index))
      throw isolationError(`${problem} the outer variable '${name}' may be reassigned.`);
    if (!isShareable(value)) {
      throw withInspected(
        isolationError(`${problem} it can refer unshareable object `),
        value,
        ` from variable '${name}'`,
      );
    }
    outerEnv(snapshot, level - 1).locals[index] = value;
  }
  return snapshot;
}
