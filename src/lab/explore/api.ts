import { NO_COMPILER } from "../../core/trace-point/tracer.ts";
import { getVariable } from "../../host/environment.ts";
import type { Sequence } from "../../bytecode/sequence.ts";
import { instanceShapeOf } from "../../object/allocation.ts";
import { RBasic } from "../../object/basic.ts";
import { argumentError, isError, localJumpError, rubyError } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { type Resident, currentResident, directory } from "../../ractor/ractor.ts";
import { closeFiberScheduler, terminateOtherThreads } from "../../scheduler/lifecycle.ts";
import { waitFor } from "../../scheduler/wait.ts";
import { callProc } from "../../vm/call.ts";
import { toDouble, toLong, toStr } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import type { NativeMethod } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { Closure, type RProc, escape } from "../../vm/proc.ts";
import { type Compiler, type VMHandle, enterVM, perVM, runningVM, vm } from "../../vm/state.ts";
import { optionsOf, toRuby, within } from "../api.ts";
import { hashText, mix } from "./hashing.ts";
import { type Stage, performRound } from "./perform.ts";
import type { Exploration, Finding, Subject } from "./report/result.ts";
import { writeBytes } from "./run/outside.ts";
import type { Ending } from "./run/run.ts";
import type { Runner } from "./schedule.ts";
import type { Search } from "./search/search.ts";
import { type GivenSettings, SETTINGS, explorer, searchSettings } from "./settings.ts";

/** A test should end as soon as it has been shown to hold, and not use up its time. */
const DEFAULT_PREEMPTIONS = 3;

/** Several threads may be exploring, a run at a time. */
const explorations = perVM(() => ({ count: 0, compiler: null as Compiler | null, wrapped: new Set<NativeMethod>() }));

/** Runs a block as the main thread of a scheduler of its own, in the VM that it belongs to. */
class BlockStage implements Stage {
  readonly isDisposable: boolean = false;
  readonly wrapped: Set<NativeMethod> = explorations().wrapped;
  /** What ended the latest run. */
  error: RException | null = null;
  private readonly vm: VMHandle = runningVM();
  /** Each run stands in for the main Ractor. */
  private readonly resident: Resident = currentResident();
  private readonly block: RProc;

  constructor(block: RProc) {
    this.block = block;
  }

  open(): VMHandle {
    this.error = null;
    return this.vm;
  }

  *main(): Task<Ending> {
    try {
      yield callProc(this.block, []);
      yield* closeFiberScheduler();
    } catch (thrown) {
      if (thrown instanceof RException) this.error = thrown;
    }
    const { error } = this;
    yield* terminateOtherThreads();
    return { error, status: isError(error, "SystemExit") ? Number(error.details!.status) : Number(error !== null) };
  }

  /** The JIT is off meanwhile, since compiled code has too few switch points. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    const shared = explorations();
    if (shared.count++ === 0) [shared.compiler, vm.compiler] = [vm.compiler, NO_COMPILER];
    vm.untraced.invalidate();
    try {
      // The caller's frames must leave the stack first.
      await Promise.resolve();
      return await work();
    } finally {
      enterVM(this.vm);
      directory().residents.set(this.resident.ractor.serial, this.resident);
      if (--shared.count === 0) {
        vm.compiler = shared.compiler;
        for (const method of shared.wrapped) method.invalidate();
        shared.wrapped.clear();
      }
    }
  }
}

/** Of the calls that a block makes, so that it does not change when the block only moves. */
function fingerprintOf({ instructions }: Sequence): number {
  return instructions.reduce((hash, instruction) => {
    const inner = "block" in instruction && instruction.block !== null ? fingerprintOf(instruction.block) : 0;
    return "call" in instruction ? mix(mix(hash, hashText(instruction.call.name)), inner) : hash;
  }, 0);
}

function subjectOf(block: RProc): Subject {
  const sequence = block instanceof Closure ? block.code.sequence : null;
  const name = sequence === null ? "block" : `${sequence.path.replace(/^.*\//, "")}-${sequence.line}`;
  return { name, fingerprint: sequence === null ? 0 : fingerprintOf(sequence), sources: new Map() };
}

function failureFor(finding: Finding, cause: RException | null): RException {
  const advice = `To repeat this run, set RUTILE_REPLAY=${finding.token}`;
  const error = rubyError("Rutile::ScheduleError", `${explorer().describeFinding(finding, true)}\n${advice}`, {
    token: newString(finding.token),
    finding: toRuby(finding),
  });
  error.cause = cause;
  return error;
}

class RExploration extends RBasic {
  readonly result: Exploration;

  constructor(result: Exploration) {
    super(instanceShapeOf(classNamed("Rutile::Exploration")));
    this.result = result;
  }
}

function* settingsFrom(values: readonly (Value | undefined)[]): Task<GivenSettings> {
  const given: GivenSettings = { preemptions: DEFAULT_PREEMPTIONS };
  for (const [index, [name, { range, isWhole }]] of Object.entries(SETTINGS).entries()) {
    const value = values[index];
    if (value === undefined) continue;
    given[name as keyof GivenSettings] = within(name, yield* isWhole ? toLong(value) : toDouble(value), range);
  }
  return given;
}

/** `RUTILE_REPLAY` reaches every block in the process, and only the one that it names takes it. */
function tokenFromEnvironment(subject: Subject): string | undefined {
  const token = getVariable("RUTILE_REPLAY");
  return token && explorer().isTokenFor(token, subject) ? token : undefined;
}

function* replayBlock(token: string, stage: BlockStage, subject: Subject): Task {
  const runner: Runner = async (round) => {
    // The search's runs came after one that had loaded and memoized whatever the block needs.
    const [{ schedule }] = round.jobs;
    const warmUp = { schedule: { ...schedule, switches: [] }, strategy: { kind: "follow" } } as const;
    if (schedule.switches.length > 0) await performRound(stage, { ...round, jobs: [warmUp] });
    return performRound(stage, round, writeBytes);
  };
  const { finding } = yield* waitFor(
    "host",
    stage.during(() => explorer().replay(token, subject, runner)),
  );
  if (finding !== null) throw failureFor(finding, stage.error);
  return null;
}

function* searchBlock(search: Search, stage: BlockStage, subject: Subject): Task {
  try {
    const found = yield* waitFor(
      "host",
      stage.during(() => search.run()),
    );
    const result = explorer().resultOf(search, found, subject, 1);
    if (result.finding !== null) throw failureFor(result.finding, stage.error);
    return new RExploration(result);
  } finally {
    search.stop();
  }
}

function* explore(_self: Value, keywords: RHash | undefined, given: RProc | null): Task {
  const [races, replay, ...numbers] = optionsOf(keywords, ["races", "replay", ...Object.keys(SETTINGS)]);
  if (given === null) throw localJumpError("no block given (yield)");
  const settings = searchSettings(yield* settingsFrom(numbers), isTruthy(races ?? null));
  if (vm.watcher !== null) {
    yield callProc(given, []);
    return null;
  }
  if (vm.isolation !== null) throw rubyError("Ractor::IsolationError", "can not explore from non-main Ractors");
  const [stage, subject] = [new BlockStage(escape(given)), subjectOf(given)];
  const token = replay === undefined ? tokenFromEnvironment(subject) : (yield* toStr(replay)).text;
  const { Search: Searcher, Refusal } = explorer();
  try {
    if (token !== undefined) return yield* replayBlock(token, stage, subject);
    return yield* searchBlock(new Searcher((round) => performRound(stage, round), settings), stage, subject);
  } catch (thrown) {
    throw thrown instanceof Refusal ? argumentError(`can not explore the block: ${thrown.message}`) : thrown;
  }
}

core.module("Rutile").singletonMethod("explore", [param.keywords, param.block], explore);

const failure = core.class<RException>("Rutile::ScheduleError", { superclass: "StandardError" });

failure.method("token", [], (self) => self.details?.token ?? null);
failure.method("finding", [], (self) => self.details?.finding ?? null);

const exploration = core.class<RExploration>("Rutile::Exploration", { allocate: null });

exploration.method("schedules", [], (self) => self.result.schedules);
exploration.method("exhaustive?", [], (self) => self.result.exhaustive);
exploration.method("to_h", [], (self) => toRuby(self.result));
exploration.method("to_s", [], (self) => newString(explorer().describePass(self.result)));
