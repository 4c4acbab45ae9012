import { encodingAt } from "../../encoding/encoding.ts";
import { nodeHooks } from "../../ractor/node.ts";
import { declareService } from "../../ractor/services.ts";
import { send } from "../../vm/call.ts";
import { vm } from "../../vm/state.ts";
import { defaultEncodings } from "../encoding/encoding-object.ts";
import { compileDefaults } from "../loading/compile.ts";
import { hasTrap } from "../signal/trap.ts";

/** What the command line and the program have set, and a worker starts with. */
interface Settings {
  readonly verbose: boolean | null;
  readonly warningCategories: Record<string, boolean>;
  readonly encodings: readonly (number | undefined)[];
  readonly frozenStringLiteral: boolean | undefined;
}

nodeHooks.saveSettings = (): Settings => {
  const { external, internal, locale } = defaultEncodings();
  return {
    verbose: vm.verbose,
    warningCategories: vm.warningCategories,
    encodings: [external.index, locale.index, internal?.index],
    frozenStringLiteral: compileDefaults().frozenStringLiteral,
  };
};

nodeHooks.restoreSettings = (saved) => {
  const settings = saved as Settings;
  const [external, locale, internal] = settings.encodings.map((index) =>
    index === undefined ? null : encodingAt(index),
  );
  vm.verbose = settings.verbose;
  Object.assign(vm.warningCategories, settings.warningCategories);
  Object.assign(defaultEncodings(), { external, locale, internal });
  compileDefaults().frozenStringLiteral = settings.frozenStringLiteral;
};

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
