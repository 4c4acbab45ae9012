import { instanceShapeOf } from "../../object/allocation.ts";
import { RBasic } from "../../object/basic.ts";
import { className } from "../../object/describe.ts";
import { asciiString } from "../../object/string.ts";
import { classNamed } from "../../object/world.ts";
import { currentThread } from "../../scheduler/current.ts";
import type { RThread } from "../../scheduler/thread.ts";
import { send } from "../../vm/call.ts";
import { defineGlobal } from "../../vm/globals.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { signalName } from "../signal/names.ts";

export class RStatus extends RBasic {
  readonly pid: number;
  /** As `waitpid` gives it. */
  readonly bits: number;

  constructor(pid: number, bits: number) {
    super(instanceShapeOf(classNamed("Process::Status")).asFrozen());
    this.pid = pid;
    this.bits = bits;
  }

  get signal(): number | null {
    return this.bits & 0x7f || null;
  }

  get exitStatus(): number | null {
    return this.signal === null ? this.bits >> 8 : null;
  }

  describe(): string {
    if (this.signal === null) return `pid ${this.pid} exit ${this.exitStatus}`;
    return `pid ${this.pid} SIG${signalName(this.signal)} (signal ${this.signal})`;
  }
}

const lastStatuses = new WeakMap<RThread, RStatus | null>();

/** `$?` */
export function setLastStatus(status: RStatus | null): void {
  lastStatuses.set(currentThread(), status);
}

function lastStatus(): RStatus | null {
  return lastStatuses.get(currentThread()) ?? null;
}

core.setup(() => defineGlobal("$?", { get: lastStatus }));
core.module("Process").singletonMethod("last_status", [], lastStatus);

/** What a child that could not be started leaves. */
primitives.method("set_failed_status", [], () => {
  setLastStatus(new RStatus(-1, 127 << 8));
  return null;
});

const status = core.class<RStatus>("Process::Status", { allocate: null });

status.undefineSingleton("new");
status.method("pid", [], (self) => self.pid);
status.method("to_i", [], (self) => self.bits);
status.method("exitstatus", [], (self) => self.exitStatus);
status.method("termsig", [], (self) => self.signal);
status.method("exited?", [], (self) => self.signal === null);
status.method("signaled?", [], (self) => self.signal !== null);
status.method("success?", [], (self) => (self.signal === null ? self.exitStatus === 0 : null));
// Node reports neither a stopped child nor a core dump.
status.method(["stopped?", "coredump?"], [], () => false);
status.method("stopsig", [], () => null);
status.method("to_s", [], (self) => asciiString(self.describe()));
status.method("inspect", [], (self) => asciiString(`#<${className(self)}: ${self.describe()}>`));
status.method(
  "==",
  [param.value],
  (self, other) => self === other || send(self.bits, "==", other instanceof RStatus ? other.bits : other),
);
