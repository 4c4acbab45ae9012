import { RBasic } from "../../object/basic.ts";
import { argumentError, rubyError, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import type { RHash } from "../../object/hash.ts";
import type { Result, Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { currentFiber, currentFiberScheduler } from "../../scheduler/current.ts";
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

  get blocksPop(): boolean {
    return this.items.size === 0 && !this.closed;
  }

  get blocksPush(): boolean {
    return this.isFull && !this.closed;
  }

  /** Gives the queue, or nil on timeout. */
  push(item: Value, timeoutMs: number): Result {
    if (this.closed) return raise(rubyError("ClosedQueueError", "queue closed"));
    if (this.isFull) return timeoutMs <= 0 ? null : QueueWait.begin(this, item, timeoutMs).block();
    return this.add(item) ? afterWaking(this) : this;
  }

  /** Gives nil on timeout, and when the queue is closed and empty. */
  pop(timeoutMs: number): Result {
    if (this.items.size > 0) return afterWaking(this.take());
    return this.closed || timeoutMs <= 0 ? null : QueueWait.begin(this, undefined, timeoutMs).block();
  }

  /** There must be room. After true, the caller goes on to `afterWaking`. */
  add(item: Value): boolean {
    this.items.push(item);
    if (this.consumers.first === null) return false;
    this.consumers.wakeOne();
    return true;
  }

  /** There must be an item. The caller goes on to `afterWaking`. */
  take(): Value {
    const item = this.items.shift();
    if (this.producers.first !== null && !this.isFull) this.producers.wakeOne();
    return item;
  }
}

/** A `push` of `item`, or without one a `pop`. */
export class QueueWait extends Wait {
  private readonly queue: RQueue;
  private item: Value | undefined = undefined;
  private isOver: boolean = false;

  private constructor(queue: RQueue, line: WaitList, timeoutMs: number) {
    super(reasons.queue, queue, line, timeoutMs);
    this.queue = queue;
  }

  /** A fiber mostly waits for the same thing again. A new Wait would cost a write barrier at each link to it. */
  static begin(queue: RQueue, item: Value | undefined, timeoutMs: number): QueueWait {
    const fiber = currentFiber();
    const line = item === undefined ? queue.consumers : queue.producers;
    let wait = fiber.queueWait as QueueWait | null;
    if (timeoutMs !== Infinity) wait = new QueueWait(queue, line, timeoutMs);
    else if (wait === null || wait.home !== line || !wait.isOver)
      wait = fiber.queueWait = new QueueWait(queue, line, timeoutMs);
    wait.item = item;
    wait.isOver = false;
    queue.waiting++;
    return wait;
  }

  /** For a stand-in: gets in line and gives the fiber scheduler to wait in, or else ends and gives nil. */
  nextTurn(): Value {
    const hooks = this.isBlocked ? currentFiberScheduler() : null;
    if (hooks === null) this.end();
    else this.joinLine(hooks);
    return hooks;
  }

  /** A stand-in calls this however it leaves. */
  cancel(): void {
    if (this.isOver) return;
    this.end();
    this.passOnWakeUp();
  }

  protected override attempt(): Result | undefined {
    const { queue, item } = this;
    if (this.isBlocked) return undefined;
    this.end();
    return item === undefined ? queue.pop(0) : queue.push(item, 0);
  }

  protected override expire(): Result {
    this.end();
    return null;
  }

  protected override abandon(thrown: Thrown): Result {
    this.end();
    return super.abandon(thrown);
  }

  private get isBlocked(): boolean {
    return this.item === undefined ? this.queue.blocksPop : this.queue.blocksPush;
  }

  private end(): void {
    this.list?.remove(this);
    this.queue.waiting--;
    this.item = undefined;
    this.isOver = true;
  }
}

const TIMEOUT = symbol("timeout");

/** What `timeoutOption` gives for the usual arguments, or else undefined. */
export function plainTimeout(nonBlock: boolean, options: RHash | undefined): number | undefined {
  if (options === undefined) return Infinity;
  const timeout = options.size === 1 && !nonBlock ? options.getSymbol(TIMEOUT) : undefined;
  if (typeof timeout === "number") return timeout * 1000;
  return timeout instanceof RFloat ? timeout.value * 1000 || 0 : timeout === null ? Infinity : undefined;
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
