// What the embedding program (the client) and the VM's thread (the server) say to each other.

/** Collections nest at most this deep, in either direction. */
export const MAX_NESTING = 500;

/** Each is followed by one operand. */
export const enum Tag {
  Scalar,
  /** The count of the values that follow. A Hash's keys and values alternate. */
  Array,
  Hash,
  Set,
  /** The collection or handle that was the nth to appear. */
  Repeat,
  Symbol,
  /** The handle's place in the `Exports` of the side that owns it. A RubyObject also has the name of its class. */
  RubyObject,
  RubyProc,
  HostObject,
  HostFunction,
}

export type Scalar = null | boolean | number | bigint | string | Uint8Array | Date;

/** A value on its way, as tags and their operands. Node copies a flat list four times as fast as a tree. */
export type Wire = Scalar[];

export const NIL: Wire = [Tag.Scalar, null];

/** The state of one value's writing. */
export class Writing {
  readonly wire: Wire = [];
  private readonly seen: Map<unknown, number> = new Map();

  /** Writes a reference if the object has appeared before. */
  repeats(object: unknown): boolean {
    const position = this.seen.get(object);
    if (position === undefined) this.seen.set(object, this.seen.size);
    else this.wire.push(Tag.Repeat, position);
    return position !== undefined;
  }
}

/** The state of one value's reading. */
export class Reading<T> {
  readonly seen: T[] = [];
  private readonly wire: Wire;
  private position: number = 0;

  constructor(wire: Wire) {
    this.wire = wire;
  }

  next(): Scalar {
    return this.wire[this.position++];
  }

  note<U extends T>(object: U): U {
    this.seen.push(object);
    return object;
  }
}

/** "plain" has no handles, "value" has them for what cannot be copied, and "reference" is one handle. */
export type ResultForm = "plain" | "value" | "reference";

export type Job =
  | { readonly op: "evaluate"; readonly code: string; readonly path: string; readonly locals: Wire }
  | { readonly op: "load" | "require"; readonly path: string }
  | { readonly op: "define"; readonly name: string; readonly body: Wire }
  /** `operands` is an Array of the receiver, the arguments, the keywords and the block. */
  | { readonly op: "call"; readonly name: string; readonly isTopLevel: boolean; readonly operands: Wire }
  | { readonly op: "close" };

export interface RubyFailure {
  readonly rubyClass: string;
  readonly message: string;
  readonly report: string;
  readonly backtrace: readonly string[];
  /** A SystemExit's. */
  readonly status: number | undefined;
  readonly exception: Wire;
  /** A Ruby exception, or what JavaScript threw. */
  readonly cause: { readonly failure: RubyFailure } | { readonly thrown: Wire } | null;
}

export interface HostFailure {
  readonly name: string;
  readonly message: string;
  /** In Ruby's form. */
  readonly backtrace: readonly string[];
  /** A Ruby exception if it began as one. */
  readonly thrown: Wire;
}

/** What Ruby does with a JavaScript value. `operands` is an Array. */
export interface Question {
  readonly op: "apply" | "send" | "get" | "await";
  readonly target: number;
  readonly name: string;
  readonly operands: Wire;
}

export interface Start {
  readonly kind: "start";
  readonly id: number;
  readonly job: Job;
  readonly form: ResultForm;
  /** Otherwise it gets a new thread at once. */
  readonly takesTurn: boolean;
}

export type Answer = { readonly value: Wire } | { readonly failure: HostFailure };

export type ToServer =
  | Start
  | { readonly kind: "cancel" | "release"; readonly id: number }
  | { readonly kind: "answer"; readonly id: number; readonly answer: Answer }
  | { readonly kind: "halt" };

export type Ending = { readonly value: Wire } | { readonly failure: RubyFailure };

export type ToClient =
  | { readonly kind: "end"; readonly id: number; readonly ending: Ending }
  | { readonly kind: "ask"; readonly id: number; readonly question: Question }
  /** "withdraw" says that nothing waits for a question's answer any more. */
  | { readonly kind: "release" | "withdraw"; readonly id: number };

export interface ServerSettings {
  readonly jit: boolean;
  readonly stress: boolean;
  readonly loadPath: readonly string[];
}

/** What one side keeps alive because the other has a handle for it. */
export class Exports<T> {
  private readonly held: Map<number, T> = new Map();
  private count: number = 0;

  add(value: T): number {
    this.held.set(++this.count, value);
    return this.count;
  }

  get(id: number): T {
    return this.held.get(id) as T;
  }

  release(id: number): void {
    this.held.delete(id);
  }

  clear(): void {
    this.held.clear();
  }
}

/** One side's handles for the other's values. */
export class Imports {
  private readonly ids: WeakMap<object, number> = new WeakMap();
  private readonly registry: FinalizationRegistry<number>;

  constructor(release: (id: number) => void) {
    this.registry = new FinalizationRegistry(release);
  }

  adopt<T extends object>(handle: T, id: number): T {
    this.ids.set(handle, id);
    this.registry.register(handle, id);
    return handle;
  }

  idOf(handle: object): number | undefined {
    return this.ids.get(handle);
  }
}
