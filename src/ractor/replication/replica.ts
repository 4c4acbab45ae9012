import type { SharedLog } from "../../host/shared-memory.ts";
import type { ClassChange } from "../../object/class-change.ts";
import { rubyError } from "../../object/errors.ts";
import type { RModule } from "../../object/module.ts";
import { type Replicator, world } from "../../object/world.ts";
import { raiseInMain } from "../../scheduler/interrupts.ts";
import { installExtension } from "../../vm/library.ts";
import { vm } from "../../vm/state.ts";
import { checkChange } from "../isolation.ts";
import { type SettingValue, sharedSettings } from "../settings.ts";
import {
  type Aspect,
  type AspectState,
  VARIABLE,
  allAspects,
  applyAspect,
  aspectOf,
  describeAspect,
  mergeAspect,
  variableAspects,
} from "./aspects.ts";
import { type EntityRecord, entities } from "./entities.ts";
import type { Journal } from "./journal.ts";
import { rememberBuiltin } from "./methods.ts";
import { type GroupRecord, reviveGroup, unloggedGroups } from "./values.ts";

/** One entry of the log, whose parts are applied in this order. */
interface Batch {
  readonly extensions: string[];
  readonly settings: [index: number, value: SettingValue][];
  readonly entities: EntityRecord[];
  readonly groups: GroupRecord[];
  readonly changes: [module: number, aspect: Aspect, state: AspectState][];
}

/** After this many records, a module's instance variable is fetched on each read instead, so the log stops growing. */
const VOLATILE_AFTER = 1000;

function withMetaclass(module: RModule): RModule[] {
  return module.klass.attached === module ? [module, module.klass] : [module];
}

/**
 * Keeps one node's classes in step with the others', through a log in shared memory.
 *
 * A change is made locally at once and logged later, but always before the node sends anything. A node reads the log
 * to its end before it handles any packet, so a message never arrives ahead of the classes that its sender had.
 */
export class Replica implements Replicator {
  private readonly log: SharedLog;
  private changed: Map<RModule, Set<Aspect>> = new Map();
  private extensions: string[] = [];
  /** As the log has them, or will have. */
  private readonly settings: (SettingValue | undefined)[] = [];
  private readonly changedSettings: Set<number> = new Set();
  private readonly variableRecords: Map<string, number> = new Map();

  constructor(log: SharedLog) {
    this.log = log;
  }

  /** Notes all that the program has done so far. What it has defined is reached from the builtins' constants. */
  takeSnapshot({ touched, extensions }: Journal): void {
    this.extensions = extensions;
    this.noteSettings();
    for (const module of [...world.builtins.values()].flatMap(withMetaclass)) {
      const variables = variableAspects(module).filter((aspect) => aspect[1] === "@");
      for (const aspect of [...(touched.get(module) ?? []), ...variables]) this.note(module, aspect);
    }
  }

  publish(change: ClassChange): void {
    if (vm.isolation !== null) checkChange(change);
    if (!entities().isPublished(change.target)) return;
    if (change.kind === "method") rememberBuiltin(change.target, change.name);
    this.note(change.target, aspectOf(change));
  }

  /** The extension may reopen modules that have yet to be logged. */
  installing(feature: string): void {
    this.flush();
    this.extensions.push(feature);
  }

  note(module: RModule, aspect: Aspect): void {
    const aspects = this.changed.get(module);
    if (aspects === undefined) this.changed.set(module, new Set([aspect]));
    else aspects.add(aspect);
  }

  noteSettings(): void {
    for (let index = 0; index < sharedSettings.length; index++) {
      const value = sharedSettings[index].get();
      if (value === this.settings[index]) continue;
      this.settings[index] = value;
      this.changedSettings.add(index);
    }
  }

  /** Logs this node's changes. It may apply those of others, and so invalidate compiled code. */
  flush(): void {
    const pending = this.changed.size + this.changedSettings.size + this.extensions.length;
    if (pending + entities().records.length + unloggedGroups().length === 0) return;
    this.exclusively(() => {});
  }

  exclusively(change: () => void): void {
    const appended = this.log.append(() => {
      this.catchUp();
      change();
      return JSON.stringify(this.composeBatch());
    });
    if (!appended) raiseInMain(rubyError("NoMemoryError", "too many class changes while Ractors are running"));
  }

  catchUp(): void {
    while (this.log.hasUnread) this.apply(JSON.parse(this.log.next()) as Batch);
  }

  private composeBatch(): Batch {
    const table = entities();
    const settings = [...this.changedSettings].map((index): [number, SettingValue] => [index, this.settings[index]!]);
    const batch: Batch = { extensions: this.extensions, settings, entities: table.records, groups: [], changes: [] };
    // Describing one module publishes those that it mentions.
    while (this.changed.size > 0 || table.newModules.length > 0) {
      for (const module of table.newModules.splice(0).flatMap(withMetaclass)) {
        for (const aspect of allAspects(module)) this.note(module, aspect);
      }
      const changed = this.changed;
      this.changed = new Map();
      for (const [module, aspects] of changed) for (const aspect of aspects) this.describe(module, aspect, batch);
    }
    this.extensions = [];
    this.changedSettings.clear();
    table.records = [];
    return { ...batch, groups: unloggedGroups().splice(0) };
  }

  private describe(module: RModule, aspect: Aspect, batch: Batch): void {
    const id = entities().idOf(module);
    let count = 0;
    if (aspect[0] === VARIABLE) {
      count = (this.variableRecords.get(id + aspect) ?? 0) + 1;
      this.variableRecords.set(id + aspect, count);
    }
    if (count > VOLATILE_AFTER) return;
    batch.changes.push([id, aspect, describeAspect(module, aspect, count === VOLATILE_AFTER)]);
  }

  private apply(batch: Batch): void {
    world.replicator = null;
    try {
      for (const feature of batch.extensions) installExtension(feature);
      for (const [index, value] of batch.settings) {
        if (!this.changedSettings.has(index)) sharedSettings[index].set((this.settings[index] = value));
      }
      for (const record of batch.entities) entities().revive(record);
      for (const record of batch.groups) reviveGroup(record);
      // A variable's value is unpacked at once, and its objects' classes must be complete by then.
      const isVariable = ([, aspect]: Batch["changes"][number]): number => Number(aspect[0] === VARIABLE);
      for (const [id, aspect, state] of batch.changes.sort((left, right) => isVariable(left) - isVariable(right))) {
        const module = entities().get(id) as RModule;
        if (this.changed.get(module)?.has(aspect)) mergeAspect(module, aspect, state);
        else applyAspect(module, aspect, state);
      }
    } finally {
      world.replicator = this;
    }
  }
}
