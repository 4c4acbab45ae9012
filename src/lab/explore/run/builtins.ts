import { RIO } from "../../../core/io/io.ts";
import { RBasic } from "../../../object/basic.ts";
import type { Argument, Entry } from "../../../object/method-entry.ts";
import { RModule } from "../../../object/module.ts";
import { RObject } from "../../../object/object.ts";
import { RString } from "../../../object/string.ts";
import { RSymbol } from "../../../object/symbol.ts";
import type { Value } from "../../../object/value.ts";
import type { RMutex } from "../../../scheduler/mutex.ts";
import type { RThread } from "../../../scheduler/thread.ts";
import type { NativeBody, NativeMethod } from "../../../vm/native-method.ts";
import { ensuring } from "../../../vm/results.ts";
import { Stop, type Watcher, vm } from "../../../vm/state.ts";
import { unwind } from "../../../vm/unwind.ts";
import { effectOf } from "./outside.ts";
import type { Run } from "./run.ts";
import { LOCK_PEEK } from "./sites.ts";

// What each builtin means to the other threads.

/** Is told of a call before it runs, and may give what to do once it has ended, in whatever way. */
type Role = (run: Run, self: Value, args: Argument[], name: string) => (() => void) | void;

/** These stand for state that no one object holds. */
export const RACTORS = {};
const STREAMS = {};
const RANDOMNESS = {};

const CHANGES_CONTENTS = new RegExp(
  "!$|^(<<|\\[\\]=|push|append|pop|shift|unshift|prepend|insert|concat|replace|clear|fill|store|update|setbyte|" +
    "bytesplice|append_as_bytes|force_encoding|rehash|compare_by_identity|default=|default_proc=|initialize|" +
    "initialize_copy|add\\??|subtract|reset|keep_if|delete_at|delete_if|delete\\?)$",
);
const CHANGING_PRIMITIVE =
  /^(check_frozen|set_add|hash_(store|store_pair|set_value|delete|delete_at)|array_(store|close_gap|pad|replace|push|push_flat))$/;
const ONLY_READS = /\?$|^(length|size|max|num_waiting|\[\]|fetch|keys|name|thread_variable_get|string|inspect|to_s)$/;
/** Classes whose instances never change, or whose methods leave them alone. */
const INERT =
  /^(Integer|Float|Numeric|Rational|Complex|Symbol|NilClass|TrueClass|FalseClass|Comparable|Range|Regexp|MatchData|Proc|Method|UnboundMethod|Time|Exception|Encoding|Kernel|BasicObject|Module|Class|Fiber|Rutile::Scheduler)$/;

function readArguments({ history }: Run, args: Argument[], from: number): void {
  for (let index = from; index < args.length; index++) history.accessContents(args[index], false);
}

function collection(writes: boolean): Role {
  return (run, self, args) => {
    run.history.accessContents(self, writes);
    readArguments(run, args, 0);
  };
}

function primitive(writes: boolean): Role {
  return (run, _core, args) => {
    run.history.accessContents(args[0], writes);
    readArguments(run, args, 1);
  };
}

/** A builtin object with state of its own, such as a StringIO. */
function opaque(writes: boolean): Role {
  return ({ history }, self) => {
    const hasState = self instanceof RBasic && !(self instanceof RModule) && !self.frozen;
    if (hasState) history.access(self, "%state", writes && !(self instanceof RObject), "hidden");
  };
}

/** An operation that waits takes effect when it ends, so it counts at both times. */
function synchronizing(run: Run, holder: object, writes: boolean): () => void {
  const { history, scheduler } = run;
  const { site, step } = scheduler.actor;
  history.synchronize(holder, writes);
  return () => {
    const { actor } = scheduler;
    actor.site = site;
    if (actor.step !== step || actor.thread.fiberScheduler !== null) history.synchronize(holder, writes);
  };
}

/** The call is of a C function in CRuby too, so a switch point follows it however it was made. */
function withPoint(role: Role): Role {
  return (run, self, args, name) => {
    const after = role(run, self, args, name);
    return () => {
      after?.();
      run.scheduler.owePoint();
    };
  };
}

const queue: Role = (run, self, _args, name) => {
  run.narrator?.call(name, self);
  return synchronizing(run, self as RBasic, !ONLY_READS.test(name));
};

function isMonitor(value: Value): value is RBasic & { readonly mutex: RMutex } {
  return value instanceof RBasic && "mutex" in value;
}

function locking(waits: boolean): Role {
  return ({ scheduler, narrator, locks }, self) => {
    const { actor } = scheduler;
    if (narrator !== null && isMonitor(self)) narrator.names.monitors.set(self.mutex, self);
    actor.locking = { site: actor.site, trace: narrator?.stacks.capture() ?? null, waits };
    return () => locks.reconcile(scheduler.actor);
  };
}

const lock = locking(true);
const tryLock = locking(false);

const peekAtLock: Role = (run, self, args, name) => {
  const { history, scheduler, narrator } = run;
  narrator?.call(name, self);
  history.learn(LOCK_PEEK);
  history.access(isMonitor(self) ? self.mutex : (self as RMutex), "", false, "lock");
  history.affectOthers(scheduler.actor);
  return tryLock(run, self, args, name);
};

const waitForSignal: Role = (run, self, args, name) => {
  const [relock, resynchronize] = [lock(run, self, args, name)!, synchronizing(run, self as RBasic, true)];
  return () => {
    relock();
    resynchronize();
  };
};

const peekAtThread: Role = (run, self, _args, name) => {
  run.narrator?.call(name, self);
  const target = run.scheduler.actorOf(self as RThread);
  if (target !== undefined) run.history.peekAt(target);
};

const join: Role = (run, self, [limit]) => {
  const target = run.scheduler.actorOf(self as RThread);
  if (target === undefined) return;
  if (limit !== undefined && limit !== null) run.history.peekAt(target);
  return () => {
    if (!target.thread.finished) return;
    target.isJoined = true;
    run.history.order(target, run.scheduler.actor);
  };
};

const interrupt: Role = (run, self, [first], name) => {
  const { history, scheduler, narrator } = run;
  const target = scheduler.actorOf((self instanceof RModule ? first : self) as RThread);
  if (target === undefined || target === scheduler.actor) return;
  narrator?.interrupt(name, target);
  if (name === "wakeup" || name === "run") history.wake(target);
  else history.interrupt(target);
};

const ractor: Role = (run, self, [port], name) => {
  if (name.endsWith("_send")) run.narrator?.call("send", port as Value);
  else if (!(self instanceof RModule) && !/^(default_port|join|value)$/.test(name)) run.narrator?.call(name, self);
  return synchronizing(run, RACTORS, true);
};

/** All streams and files count as one thing, apart from the standard streams, whose order decides nothing. */
const stream: Role = (run, self, [first], name) => {
  const io = self instanceof RIO ? self : first instanceof RIO ? first : null;
  if (io !== null && run.outside.isStandard(io, name)) return;
  if (io !== null && !/^(__|io_|initialize)|=$/.test(name)) run.narrator?.call(name, io);
  const resynchronize = synchronizing(run, STREAMS, true);
  return () => {
    resynchronize();
    if (io !== null) run.outside.inspect(io);
  };
};

function namedVariable(writes: boolean): Role {
  return ({ history }, self, [name]) => {
    const text = name instanceof RSymbol ? name.name : name instanceof RString ? name.text : null;
    if (text !== null && self instanceof RModule && !text.startsWith("@")) history.access(vm, text, writes, "hidden");
    else if (text?.startsWith("@@")) history.access(vm, text, writes, "variable");
    else if (text !== null) history.accessVariable(self, text, writes);
  };
}

/** The first that matches a builtin's label applies. */
const ROLES: readonly (readonly [RegExp, Role | null])[] = [
  [/^(Thread::Mutex|Monitor)#(try_lock|try_enter|locked\?|mon_locked\?)$/, withPoint(peekAtLock)],
  [/^(Thread::Mutex|Monitor)#(lock|unlock|sleep|enter|exit)$/, withPoint(lock)],
  [/^(Monitor#synchronize|%Primitive#mutex_\w+|Kernel[#.]require(_relative)?)$/, lock],
  [/^(Thread::Mutex|Monitor)#|^Thread::\w+#initialize$/, null],
  [/^Thread::ConditionVariable#wait$/, waitForSignal],
  [/^Thread::(Queue|SizedQueue|ConditionVariable)#/, withPoint(queue)],
  [/^Thread#(join|value)$/, withPoint(join)],
  [/^Thread#(alive\?|stop\?|status|backtrace|backtrace_locations|pending_interrupt\?)$/, withPoint(peekAtThread)],
  [/^Thread#(raise|kill|wakeup|run)$|^Thread\.kill$/, withPoint(interrupt)],
  [/^Thread\.list$/, (run) => run.scheduler.actors.forEach((actor) => run.history.peekAt(actor))],
  [/^Ractor[#.]\[\]=?$|^Ractor\.(shareable\?|make_shareable|main\?|current)$/, null],
  [/^Ractor(::Port)?[#.]|^%Primitive#(ractor_send|ractor_yield|port_send)$/, ractor],
  [/^(IO|File|Dir|BasicSocket)#|^IO\.select$|^%Primitive#(io_\w+|glob|directory_names)$/, stream],
  [/^(File|Dir)\.(exist\?|file\?|directory\?|size\??|stat|unlink|rename|mkdir|rmdir)$/, stream],
  [/^(Kernel[#.]s?rand|Random\.\w+)$/, ({ history }) => history.access(RANDOMNESS, "", true, "hidden")],
  [/^(Kernel|Module)#(instance_variable|class_variable|const)_(get|defined\?)$/, namedVariable(false)],
  [/^(Kernel|Module)#(instance_variable|class_variable|const)_set$/, namedVariable(true)],
  [/^Kernel#(dup|clone)$/, collection(false)],
];

function roleOf({ label, name }: NativeMethod): Role | null {
  const listed = ROLES.find(([pattern]) => pattern.test(label));
  if (listed !== undefined) return listed[1];
  const [owner, instanceMethod] = label.split("#");
  if (instanceMethod === undefined || INERT.test(owner)) return null;
  if (owner === "%Primitive") return primitive(CHANGING_PRIMITIVE.test(name));
  if (!/^(Array|Hash|String|Set)$/.test(owner)) return opaque(!ONLY_READS.test(name));
  const differsByClass = (name === "delete" && owner !== "String") || (name === "merge" && owner === "Set");
  return collection(differsByClass || CHANGES_CONTENTS.test(name));
}

function watched(method: NativeMethod, entry: Entry): Entry {
  const [role, effect] = [roleOf(method), effectOf(method.label)];
  if (role === null && effect === null) return entry;
  return (self, block, depth, ...args) => {
    const run = (vm.watcher as BuiltinWatcher | null)?.run;
    if (run === undefined) return entry(self, block, depth, ...args);
    effect?.(run, args);
    if (run.isOver) return unwind(Stop.Suspend);
    const after = role?.(run, self, args, method.name);
    const result = entry(self, block, depth, ...args);
    return after ? ensuring(result, () => (after(), null)) : result;
  };
}

/** Generating a wrapper costs more than a short run, and one holds nothing of its VM's, so all VMs share them. */
const entries = new Map<NativeBody, Map<string, Entry>>();

export class BuiltinWatcher implements Watcher {
  readonly run: Run;
  private readonly wrapped: Set<NativeMethod> | null;

  /** Each builtin that it wraps is added to `wrapped`. */
  constructor(run: Run, wrapped: Set<NativeMethod> | null) {
    this.run = run;
    this.wrapped = wrapped;
  }

  wrap(method: NativeMethod, generate: (method: NativeMethod) => Entry): Entry {
    this.wrapped?.add(method);
    if (vm.sampler !== null) return watched(method, generate(method));
    let byLabel = entries.get(method.body);
    if (byLabel === undefined) entries.set(method.body, (byLabel = new Map()));
    let entry = byLabel.get(method.label);
    if (entry === undefined) byLabel.set(method.label, (entry = watched(method, generate(method))));
    return entry;
  }

  attribute(object: Value, variable: string, writes: boolean): void {
    this.run.history.accessVariable(object, variable, writes);
  }
}
