import { instanceShapeOf } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { className } from "../../object/describe.ts";
import { argumentError, rubyError, runtimeError, typeError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { type RString, newString } from "../../object/string.ts";
import type { RSymbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { node } from "../../ractor/node.ts";
import { joinResult, monitor, valueResult, whenEnded } from "../../ractor/outcomes.ts";
import { closePort, receive } from "../../ractor/ports.ts";
import { RPort, RRactor, currentResident, describeRactor, mainRactor } from "../../ractor/ractor.ts";
import { select, selectPorts, take, yieldToTaker } from "../../ractor/select.ts";
import { askMain } from "../../ractor/services.ts";
import { inheritedSettings } from "../../ractor/settings.ts";
import { spawn } from "../../ractor/spawn.ts";
import { packCopy, packMove, tryPack } from "../../ractor/transfer/pack.ts";
import { checkIsolated } from "../../ractor/transfer/procs.ts";
import { perRactor } from "../../scheduler/current.ts";
import { RMutex } from "../../scheduler/mutex.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { toStr } from "../../vm/conversion.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Closure } from "../../vm/proc.ts";
import { vm } from "../../vm/state.ts";
import { SymbolProc } from "../../vm/symbol-proc.ts";
import { returnPastStaleCode } from "../../vm/unwind.ts";
import { warn } from "../../vm/warnings.ts";
import { localKey } from "../thread/locals.ts";
import { tryWriteOutput, writeOutput } from "./output.ts";
import { sendMessage } from "./port.ts";

const ractor = core.class<RRactor>("Ractor", { allocate: null });

core.class("Ractor::Error", { superclass: "RuntimeError" });
core.class("Ractor::ClosedError", { superclass: "StopIteration" });
for (const name of ["Isolation", "Remote", "Moved", "Unsafe"]) {
  core.class(`Ractor::${name}Error`, { superclass: "Ractor::Error" });
}

function* checkName(given: Value): Task<RString> {
  const name = yield* toStr(given);
  if (!name.encoding.asciiCompatible) throw argumentError(`ASCII incompatible encoding (${name.encoding.name})`);
  if (name.bytes.includes("\0")) throw argumentError("string contains null byte");
  return name;
}

ractor.singletonMethod("new", [param.rest, param.keywords, param.block], function* (klass, args, options, block) {
  const [given = null] = takeKeywords(options, ["name"]);
  if (block === null) throw argumentError("must be called with a block");
  if (!(block instanceof Closure || block instanceof SymbolProc))
    throw argumentError("can not isolate a Proc that is not written as a block");
  if (node().replica === null) {
    yield* warn("Ractor API is experimental and may change in future versions of Ruby.", "experimental");
  }
  const name = given === null ? null : (yield* checkName(given)).text;
  if (block instanceof Closure) checkIsolated(block.code);
  if (!tryWriteOutput()) yield* writeOutput();
  const inherited = inheritedSettings.map((setting) => setting.get());
  const values = new RArray([
    name === null ? null : newString(name),
    block instanceof Closure ? null : block,
    ...inherited,
    ...args,
  ]);
  const parcel = tryPack(values, "copy") ?? (yield* packCopy(values));
  return spawn(instanceShapeOf(klass), block, name, parcel);
});

ractor.singletonMethod("current", [], () => currentResident().ractor);
ractor.singletonMethod("main", [], mainRactor);
ractor.singletonMethod("main?", [], () => vm.isolation === null);
ractor.singletonMethod("_require", [param.value], (_class, feature) => askMain("require", feature));
ractor.singletonMethod("count", [], () => node().cluster.countRactors());

ractor.method("name", [], (self) => self.name);
ractor.method("default_port", [], (self) => self.defaultPort);

ractor.method(["inspect", "to_s"], [], (self) => {
  return newString(describeRactor(self, self.hasEnded ? "terminated" : "running"));
});

primitives.method("ractor_send", [param.value, param.value, param.value], (_core, self, message, move) =>
  sendMessage(self, (self as RRactor).address, message, isTruthy(move)),
);

ractor.singletonMethod(["receive", "recv"], [], () => receive(currentResident().ractor.address));
ractor.privateMethod(["receive", "recv"], [], () => receive(currentResident().ractor.address));

ractor.method("close", [], (self) => {
  closePort(self.address);
  return returnPastStaleCode(self.defaultPort);
});

ractor.method("join", [], (self) => whenEnded(self, joinResult));
ractor.method("value", [], (self) => whenEnded(self, valueResult));

function checkPort(value: Value): RPort {
  if (value instanceof RPort) return value;
  throw typeError(`wrong argument type ${className(value)} (expected Ractor::Port)`);
}

ractor.method("monitor", [param.value], (self, port) => monitor(self, checkPort(port)));

ractor.method("unmonitor", [param.value], (self, port) => {
  checkPort(port);
  self.monitors &&= self.monitors.filter((other) => other !== port);
  return self;
});

ractor.singletonMethod("select", [param.rest], (_class, sources) => {
  if (sources.length === 0) throw argumentError("specify at least one Ractor::Port or Ractor");
  if (sources.every((source) => source instanceof RPort)) return selectPorts(sources);
  if (sources.every((source) => source instanceof RPort || source instanceof RRactor)) return select(sources);
  throw argumentError("should be Ractor::Port or Ractor");
});

ractor.method("take", [], take);

primitives.method("ractor_yield", [param.value, param.value], function* (_core, message, move) {
  yield* writeOutput();
  return yield* yieldToTaker(isTruthy(move) ? packMove(message) : yield* packCopy(message));
});

const storage = perRactor(() => new Map<RSymbol, Value>());
const storageLock = perRactor(() => new RMutex(instanceShapeOf(classNamed("Thread::Mutex"))));

function read(key: RSymbol): Value {
  return storage().get(key) ?? null;
}

function write(key: RSymbol, value: Value): Value {
  storage().set(key, value);
  return value;
}

function checkCurrent(self: RRactor, verb: string): void {
  if (self !== currentResident().ractor)
    throw runtimeError(`Cannot ${verb} ractor local storage for non-current ractor`);
}

ractor.singletonMethod("[]", [localKey], (_class, key) => read(key));
ractor.singletonMethod("[]=", [localKey, param.value], (_class, key, value) => write(key, value));
primitives.method("ractor_stored?", [localKey], (_core, key) => storage().has(key));
primitives.method("ractor_storage_lock", [], storageLock);

ractor.method("[]", [localKey], (self, key) => {
  checkCurrent(self, "get");
  return read(key);
});

ractor.method("[]=", [localKey, param.value], (self, key, value) => {
  checkCurrent(self, "set");
  return write(key, value);
});

const moved = core.class("Ractor::MovedObject", { superclass: "BasicObject", allocate: null });

moved.method(
  ["!", "==", "!=", "__id__", "equal?", "instance_eval", "instance_exec", "__send__", "method_missing"],
  [param.rest],
  () => {
    throw rubyError("Ractor::MovedError", "can not send any methods to a moved object");
  },
);
