import { RBasic } from "../../object/basic.ts";
import { argumentError, rubyError, typeError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { Result, Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { Deque } from "../../scheduler/deque.ts";
import { reasons } from "../../scheduler/reason.ts";
import { WaitList } from "../../scheduler/wait-list.ts";
import { Wait, afterWaking } from "../../scheduler/wait.ts";
import { toDouble } from "../../vm/conversion.ts";
import type { Thrown } from "../../vm/frame.ts";
import { raise } from "../../vm/unwind.ts";
import { takeKeywords } from "../../vm/arguments.ts";

const UNBOUNDED = -1;

/** A Queue, or with a capacity a SizedQueue. */
export class RQueue extends RBasic {
  readonly items: Deque<Value> = new Deque();
  readonly consumers: WaitList = new WaitList();
  readonly producers: WaitList = new WaitList();
  capacity: number = UNBOUNDED;
  closed: boolean = false;
  /** Unlike the lists, this still counts one that has been woken but has not run. */
  waiting: number = 0;

  get isFull(): boolean {
    return this.items.size >= this.capacity && this.capacity !== UNBOUNDED;
  }

  /** Gives the queue, or nil on timeout. */
  push(item: Value, timeoutMs: number): Result {
    if (this.closed) return raise(rubyError("ClosedQueueError", "queue closed"));
    if (this.isFull) return timeoutMs <= 0 ? null : new QueueWait(this, item, timeoutMs).block();
    this.items.push(item);
    if (this.consumers.first === null) return this;
    this.consumers.wakeOne();
    return afterWaking(this);
  }

  /** Gives nil on timeout, and when the queue is closed and empty. */
  pop(timeoutMs: number): Result {
    if (this.items.size === 0) {
      return this.closed || timeoutMs <= 0 ? null : new QueueWait(this, undefined, timeoutMs).block();
    }
    const item = this.items.shift();
    if (this.producers.first === null || this.isFull) return item;
    this.producers.wakeOne();
    return afterWaking(item);
  }
}

/** A `push` of `item`, or without one a `pop`. */
class QueueWait extends Wait {
  private readonly queue: RQueue;
  private readonly item: Value | undefined;

  constructor(queue: RQueue, item: Value | undefined, timeoutMs: number) {
    super(reasons.queue, queue, item === undefined ? queue.consumers : queue.producers, timeoutMs);
    this.queue = queue;
    this.item = item;
    queue.waiting++;
  }

  protected override attempt(): Result | undefined {
    const { queue, item } = this;
    if (!queue.closed && (item === undefined ? queue.items.size === 0 : queue.isFull)) return undefined;
    this.list?.remove(this);
    queue.waiting--;
    return item === undefined ? queue.pop(0) : queue.push(item, 0);
  }

  protected override expire(): Result {
    this.queue.waiting--;
    return null;
  }

  protected override abandon(thrown: Thrown): Result {
    this.queue.waiting--;
    return super.abandon(thrown);
  }
}

/** The `timeout:` of a push or pop, in milliseconds. */
export function* timeoutOption(nonBlock: boolean, options: RHash | undefined): Task<number> {
  const [timeout = null] = takeKeywords(options, ["timeout"]);
  if (timeout === null) return Infinity;
  if (nonBlock) throw argumentError("can't set a timeout if non_block is enabled");
  if (timeout instanceof RString) throw typeError("no implicit conversion to float from string");
  if (typeof timeout === "boolean") throw typeError(`no implicit conversion to float from ${timeout}`);
  return (yield* toDouble(timeout)) * 1000 || 0;
}
