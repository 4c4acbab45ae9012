import { RMonitor, SYNCHRONIZE } from "../../core/mutex/monitor.ts";
import { isTruthy } from "../../object/value.ts";
import { declarePortable } from "../../ractor/transfer/portable.ts";
import { send } from "../../vm/call.ts";
import { defineExtension } from "../../vm/library.ts";
import { DIRECT } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";

declarePortable(RMonitor, { kind: "copied", create: (_facts, shape) => new RMonitor(shape) });

defineExtension("monitor", (library) => {
  const monitor = library.class<RMonitor>("Monitor", { allocate: (shape) => new RMonitor(shape) });

  monitor.method(["try_enter", "try_mon_enter", "mon_try_enter"], [], (self) => self.tryEnter());
  monitor.method(["enter", "mon_enter"], [], (self) => self.enter(), DIRECT);
  monitor.method(["exit", "mon_exit"], [], (self) => self.exit(), DIRECT);
  monitor.method("mon_locked?", [], (self) => self.mutex.owner !== null);
  monitor.method("mon_owned?", [], (self) => self.isOwned);
  monitor.method("mon_check_owner", [], (self) => self.checkOwner(), DIRECT);

  monitor.method(
    ["synchronize", "mon_synchronize"],
    [param.block],
    (self, block) => SYNCHRONIZE.call(self, [], block),
    { standIn: SYNCHRONIZE },
  );

  monitor.method("wait_for_cond", [param.value, param.value], function* (self, condition, timeout) {
    const entries = self.entries;
    try {
      return isTruthy(yield send(condition, "wait", self.mutex, timeout));
    } finally {
      self.entries = entries;
    }
  });
});
