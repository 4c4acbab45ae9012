/// <reference lib="esnext.disposable" preserve="true" />
import { Connection } from "./embed/client/connection.ts";
import type { Job, ResultForm, ServerSettings } from "./embed/protocol.ts";

/** What a Ruby value becomes. Anything that cannot be copied is a `RubyObject`, or a function if it is a Proc. */
export type RubyValue =
  | null
  | boolean
  | number
  | bigint
  | string
  | Uint8Array
  | Date
  | RubyValue[]
  | Map<RubyValue, RubyValue>
  | Set<RubyValue>
  | RubyObject
  | ((...args: unknown[]) => Promise<RubyValue>);

/** What `evaluate` gives: plain data. Every String is text, and an object of any other class is its `inspect`. */
export type Exported = null | boolean | number | bigint | string | Exported[] | Map<Exported, Exported>;

/** A function that Ruby can call. Ruby waits for the promise that it returns, if it does. */
export type Callback = (...args: never[]) => unknown;

/** Takes text, or like a Node stream takes bytes. */
export type Output = ((text: string) => void) | { write(bytes: Uint8Array): unknown };

export interface RubyOptions {
  /** By default, the process's own. */
  readonly stdout?: Output;
  readonly stderr?: Output;
  /** `ENV`. By default, a copy of `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** `Dir.pwd`. By default, the process's directory at this moment. */
  readonly cwd?: string;
  /** Folders that `require` searches first. */
  readonly loadPath?: readonly string[];
  /** The most that the VM's heap may hold, in megabytes. By default, Node's limit. */
  readonly memoryLimit?: number;
  /** On by default. */
  readonly jit?: boolean;
  /** Compile at once, and unwind at every chance. */
  readonly stress?: boolean;
}

export interface CancelOptions {
  /** Rejects the call with its reason, and stops the Ruby code. */
  readonly signal?: AbortSignal;
}

export interface EvaluateOptions extends CancelOptions {
  /** The name in backtraces, and `__FILE__`. */
  readonly path?: string;
  /** Local variables for this call alone. */
  readonly locals?: Readonly<Record<string, unknown>>;
}

export interface ReferenceOption {
  /** Gives a `RubyObject` even for a result that could be copied. */
  readonly reference?: boolean;
}

export interface InvokeOptions extends CancelOptions, ReferenceOption {
  readonly args?: readonly unknown[];
  readonly keywords?: Readonly<Record<string, unknown>>;
  readonly block?: Callback;
}

/** A Ruby exception that nothing rescued. Its `cause` is Ruby's, or what a JavaScript callback threw. */
export class RubyError extends Error {
  readonly rubyClass: string;
  /** What the command would have printed, with the Ruby backtrace. */
  readonly report: string;
  readonly backtrace: readonly string[] = [];
  /** What was given to `exit`, if this is a SystemExit. */
  readonly status?: number;
  /** The exception itself, unless the VM has ended. */
  readonly exception?: RubyObject;

  constructor(rubyClass: string, message: string, report: string) {
    super(message);
    this.name = "RubyError";
    this.rubyClass = rubyClass;
    this.report = report;
    Object.defineProperty(this, "report", { enumerable: false });
  }
}

function formOf({ reference }: ReferenceOption): ResultForm {
  return reference === true ? "reference" : "value";
}

function checkText(name: string, value: string): string {
  if (typeof value !== "string") throw new TypeError(`the ${name} must be a string`);
  return value;
}

/** A null receiver is the top-level `self`. */
function invoke<T>(connection: Connection, receiver: object | null, name: string, options: InvokeOptions): Promise<T> {
  const describe = (): Job => ({
    op: "call",
    name: checkText("method's name", name),
    isTopLevel: receiver === null,
    operands: connection.values.write([receiver, [...(options.args ?? [])], { ...options.keywords }, options.block]),
  });
  return connection.start(describe, { signal: options.signal, form: formOf(options) });
}

/** A Ruby object that stays in its VM, and lives at least as long as this handle. */
export class RubyObject {
  readonly rubyClass: string;
  readonly #connection: Connection;

  /** @internal */
  constructor(connection: Connection, rubyClass: string) {
    this.#connection = connection;
    this.rubyClass = rubyClass;
  }

  /** Calls a public method, on a new Ruby thread. */
  call<T = RubyValue>(name: string, ...args: unknown[]): Promise<T> {
    return this.invoke(name, { args });
  }

  /** As `call`, with keywords, a block or a signal. */
  invoke<T = RubyValue>(name: string, options: InvokeOptions = {}): Promise<T> {
    return invoke(this.#connection, this, name, options);
  }
}

function sinkFor(output: Output | undefined): ((bytes: Uint8Array) => void) | undefined {
  if (output === undefined) return undefined;
  if (typeof output !== "function") {
    if (typeof output?.write !== "function") throw new TypeError("an output must be a function or have a write method");
    return (bytes) => void output.write(bytes);
  }
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return (bytes) => output(decoder.decode(bytes, { stream: true }));
}

function connect({ jit = true, stress = false, loadPath = [], ...options }: RubyOptions): Connection {
  const settings: ServerSettings = { jit, stress, loadPath: loadPath.map((path) => checkText("load path", path)) };
  const sinks = { 1: sinkFor(options.stdout), 2: sinkFor(options.stderr) };
  const connection: Connection = new Connection(
    { settings, sinks, directory: options.cwd, environment: options.env, heapLimitMb: options.memoryLimit },
    {
      object: (rubyClass) => new RubyObject(connection, rubyClass),
      proc() {
        const proc = (...args: unknown[]): Promise<RubyValue> => invoke(connection, proc, "call", { args });
        return proc;
      },
      error({ rubyClass, message, report, backtrace, status }, exception, cause) {
        const error = new RubyError(rubyClass, message, report);
        error.stack = [`RubyError: ${message} (${rubyClass})`, ...backtrace].join("\n    at ");
        if (status !== undefined) Object.assign(error, { status });
        const hidden = Object.entries({ backtrace, exception, cause }).filter(([, value]) => value != null);
        for (const [name, value] of hidden) Object.defineProperty(error, name, { value, enumerable: false });
        return error;
      },
    },
  );
  return connection;
}

/**
 * A Ruby VM on a thread of its own, with its own classes, globals, environment and working directory. It is no
 * sandbox. `run`, `evaluate`, `load`, `require` and `define` take turns on Ruby's main thread.
 */
export class Ruby {
  readonly #connection: Connection;

  constructor(options: RubyOptions = {}) {
    this.#connection = connect(options);
  }

  /** Whether it has been closed, or has ended through `exit!` or a lack of memory. */
  get closed(): boolean {
    return this.#connection.isClosed;
  }

  /** Runs code at the top level, where local variables last from one call to the next. */
  run<T = RubyValue>(code: string, options: EvaluateOptions & ReferenceOption = {}): Promise<T> {
    return this.#evaluate(code, options, formOf(options));
  }

  /** As `run`, but gives plain data. A string in place of the options is the `path`. */
  evaluate(code: string, options: EvaluateOptions | string = {}): Promise<Exported> {
    return this.#evaluate(code, typeof options === "string" ? { path: options } : options, "plain");
  }

  /** Ruby's `load`. */
  async load(path: string, { signal }: CancelOptions = {}): Promise<void> {
    await this.#connection.start(() => ({ op: "load", path: checkText("path", path) }), { signal, form: "plain" });
  }

  /** Ruby's `require`. */
  require(feature: string, { signal }: CancelOptions = {}): Promise<boolean> {
    const describe = (): Job => ({ op: "require", path: checkText("feature", feature) });
    return this.#connection.start(describe, { signal, form: "plain" });
  }

  /** Makes a function a top-level Ruby method. */
  async define(name: string, callback: Callback): Promise<void> {
    const describe = (): Job => ({
      op: "define",
      name: checkText("method's name", name),
      body: this.#connection.values.write(callback),
    });
    await this.#connection.start(describe, { form: "plain" });
  }

  /** Calls a top-level method, on a new Ruby thread. */
  call<T = RubyValue>(name: string, ...args: unknown[]): Promise<T> {
    return this.invoke(name, { args });
  }

  /** As `call`, with keywords, a block or a signal. */
  invoke<T = RubyValue>(name: string, options: InvokeOptions = {}): Promise<T> {
    return invoke(this.#connection, null, name, options);
  }

  /** Takes its turn, runs the `at_exit` blocks, ends the other threads and Ractors, and frees the VM. */
  close(): Promise<void> {
    return this.#connection.close();
  }

  /** Frees the VM at once, whatever it is doing. No more Ruby runs, not even `ensure` clauses. */
  terminate(): Promise<void> {
    return this.#connection.terminate();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #evaluate<T>(code: string, { path = "(embedded)", locals, signal }: EvaluateOptions, form: ResultForm): Promise<T> {
    const describe = (): Job => ({
      op: "evaluate",
      code: checkText("code", code),
      path: checkText("path", path),
      locals: this.#connection.values.write(locals && { ...locals }),
    });
    return this.#connection.start(describe, { signal, form });
  }
}
