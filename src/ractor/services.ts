import { instanceShapeOf } from "../object/allocation.ts";
import { RArray } from "../object/array.ts";
import { runtimeError } from "../object/errors.ts";
import { RException } from "../object/exception.ts";
import { type Task, isTask } from "../object/result.ts";
import { type RSymbol, symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { classNamed } from "../object/world.ts";
import { scheduler } from "../scheduler/current.ts";
import { launch } from "../scheduler/lifecycle.ts";
import { RThread } from "../scheduler/thread.ts";
import { wait } from "../scheduler/wait.ts";
import { ActionFrame } from "../vm/frame.ts";
import { perVM } from "../vm/state.ts";
import { runTask } from "../vm/task.ts";
import { raise } from "../vm/unwind.ts";
import { MAIN_NODE } from "./cluster.ts";
import { node } from "./node.ts";
import { Signal, handlers } from "./protocol.ts";
import { packCopy, packResult } from "./transfer/pack.ts";
import { packError } from "./transfer/errors.ts";
import type { Parcel } from "./transfer/parcel.ts";
import { unpack } from "./transfer/unpack.ts";

/** Something that the main Ractor does for the others. A value is the answer at once, and a Task gets a thread. */
type Service = (...args: Value[]) => Value | Task;

const services = new Map<string, Service>();

export function declareService(name: string, service: Service): void {
  services.set(name, service);
}

const requests = perVM(() => ({ last: 0, waiting: new Map<number, (failed: boolean, parcel: Parcel) => void>() }));

/** Blocks the running thread until the main Ractor has answered, and raises what it raised. */
export function* askMain(service: string, ...args: Value[]): Task {
  const question = yield* packCopy(new RArray([symbol(service), ...args]));
  const { waiting } = requests();
  const id = ++requests().last;
  let reply!: { failed: boolean; parcel: Parcel };
  yield* wait("ractor", (wake) => {
    waiting.set(id, (failed, parcel) => {
      reply = { failed, parcel };
      wake();
    });
    node().post(MAIN_NODE, Signal.Request, [id], question);
    return () => waiting.delete(id);
  });
  const answer = unpack(reply.parcel);
  return reply.failed ? yield raise(answer as RException) : answer;
}

handlers[Signal.Reply] = (_sender, [id, failed], parcel) => {
  requests().waiting.get(id)?.(failed === 1, parcel);
};

handlers[Signal.Request] = (sender, [id], parcel) => {
  const [name, ...args] = (unpack(parcel) as RArray).elements;
  const answer = services.get((name as RSymbol).name)!(...args);
  if (!isTask<Value>(answer)) return node().post(sender, Signal.Reply, [id, 0], packResult(answer));
  const thread = new RThread(instanceShapeOf(classNamed("Thread")), scheduler().mainThread.gvl);
  launch(thread, new ActionFrame(() => runTask(serve(answer, sender, id))));
};

function* serve(task: Task, client: number, id: number): Task {
  try {
    node().post(client, Signal.Reply, [id, 0], packResult(yield* task));
  } catch (thrown) {
    const error = thrown instanceof RException ? thrown : runtimeError("the main Ractor gave up on the request");
    node().post(client, Signal.Reply, [id, 1], packError(error));
  }
  return null;
}
