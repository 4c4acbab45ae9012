import { encodingAt } from "../../encoding/encoding.ts";
import { RString } from "../../object/string.ts";
import { classNamed, moduleNamed } from "../../object/world.ts";
import { nodeHooks } from "../../ractor/node.ts";
import { declareService } from "../../ractor/services.ts";
import { type SettingValue, declareInheritedSetting, declareSharedSetting } from "../../ractor/settings.ts";
import { isShareable } from "../../ractor/transfer/shareable.ts";
import { threadDefaults } from "../../scheduler/lifecycle.ts";
import { send, sendWith } from "../../vm/call.ts";
import type { RProc } from "../../vm/proc.ts";
import { vm } from "../../vm/state.ts";
import { defaultEncodings } from "../encoding/encoding-object.ts";
import { backtraceOptions } from "../exception/backtrace.ts";
import { debugMode } from "../kernel/globals.ts";
import { compileDefaults } from "../loading/compile.ts";
import { settings as regexpSettings } from "../regexp/search.ts";
import { hasTrap } from "../signal/trap.ts";

declareInheritedSetting({ get: () => vm.verbose, set: (verbose) => (vm.verbose = verbose) });
declareInheritedSetting({ get: () => debugMode().isOn, set: (isOn) => (debugMode().isOn = isOn) });

/** A property of something that each VM has. */
function shareProperty<Key extends string, T extends SettingValue>(holder: () => Record<Key, T>, key: Key): void {
  declareSharedSetting({ get: () => holder()[key], set: (value) => (holder()[key] = value) });
}

for (const category of ["deprecated", "experimental", "performance", "strict_unused_block"]) {
  shareProperty(() => vm.warningCategories, category);
}
shareProperty(threadDefaults, "reportsException");
shareProperty(threadDefaults, "abortsOnException");
shareProperty(regexpSettings, "timeout");
shareProperty(backtraceOptions, "limit");

for (const role of ["external", "locale", "internal"] as const) {
  declareSharedSetting({
    get: () => defaultEncodings()[role]?.index ?? null,
    set: (index) => Object.assign(defaultEncodings(), { [role]: index === null ? null : encodingAt(index) }),
  });
}

declareSharedSetting({
  get: () => compileDefaults().frozenStringLiteral ?? null,
  set: (isFrozen) => (compileDefaults().frozenStringLiteral = isFrozen ?? undefined),
});

nodeHooks.hasSignalHandler = hasTrap;

declareService("require", function* (feature) {
  return yield send(vm.main, "require", feature);
});

declareService("autoload", function* (module, name, feature) {
  return yield send(module, "autoload", name, feature);
});

declareService("chdir", function* (path) {
  return yield send(vm.core, "directory_change", path);
});

declareService("umask", function* (mask) {
  return yield send(classNamed("File"), "umask", mask);
});

declareService("exit!", function* (status) {
  return yield send(moduleNamed("Kernel"), "exit!", status);
});

declareService("at_exit", function* (block) {
  return yield sendWith(moduleNamed("Kernel"), "at_exit", [], undefined, block as RProc);
});

/** A handler that is the main Ractor's own stays there, and the other is told nil. */
declareService("trap", function* (signal, handler) {
  const previous = yield send(moduleNamed("Signal"), "trap", signal, handler);
  return previous instanceof RString ? previous.copy() : isShareable(previous) ? previous : null;
});
