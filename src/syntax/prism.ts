import { readPrismWasm } from "../host/assets.ts";
import { withoutWasmOptimizer } from "../host/wasm.ts";

interface PrismExports {
  readonly memory: { readonly buffer: SharedArrayBuffer };
  /** Exported by the build, which patches the module. */
  readonly stack_pointer: { value: number };
  _initialize(): void;
  malloc(size: number): number;
  free(pointer: number): void;
  pm_buffer_new(): number;
  pm_buffer_value(buffer: number): number;
  pm_buffer_length(buffer: number): number;
  pm_buffer_free(buffer: number): void;
  pm_serialize_parse(buffer: number, source: number, length: number, options: number): void;
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: PrismExports };
};

/** Prism's own 64 KB stack ends at about 100 levels of nesting. With this one, V8's stack ends first. */
const STACK_BYTES = 8 << 20;
const WASI_BAD_DESCRIPTOR = 8;
/** V8 finds nothing hot in this much source, so a one-liner can skip the cost of holding its optimizer back. */
const COLD_BYTES = 24;
/** By now a program has spent as long on holding the optimizer back as that would take. */
const HOT_PARSES = 10_000;

let bytesParsed = 0;
let parses = 0;
let compiled: object | null = null;
let instance: PrismExports | null = null;

function instantiate(): PrismExports {
  compiled ??= new WebAssembly.Module(readPrismWasm());
  const refuse = (): number => WASI_BAD_DESCRIPTOR;
  const wasi = {
    fd_close: refuse,
    fd_prestat_get: refuse,
    fd_prestat_dir_name: refuse,
    fd_seek: refuse,
    fd_write: refuse,
    random_get: (): number => 0,
    proc_exit: (): never => {
      throw new RangeError("Prism gave up");
    },
  };
  const prism = new WebAssembly.Instance(compiled, { wasi_snapshot_preview1: wasi }).exports;
  prism._initialize();
  prism.stack_pointer.value = prism.malloc(STACK_BYTES) + STACK_BYTES;
  return prism;
}

function copyIn(prism: PrismExports, bytes: Uint8Array): number {
  const pointer = prism.malloc(bytes.length + 1) >>> 0;
  new Uint8Array(prism.memory.buffer).set(bytes, pointer);
  return pointer;
}

/** Parses, and lends the serialized result to `read`. Throws a RangeError if the source exhausts the stack or memory. */
export function withSerializedParse<Result>(
  source: Uint8Array,
  options: Uint8Array,
  read: (serialized: Buffer) => Result,
): Result {
  const prism = instance ?? instantiate();
  // A trap leaves the instance unusable, so it is kept only once the parse has ended.
  instance = null;
  const buffer = prism.pm_buffer_new();
  const sourcePointer = copyIn(prism, source);
  const optionsPointer = copyIn(prism, options);
  const serialize = (): void => prism.pm_serialize_parse(buffer, sourcePointer, source.length, optionsPointer);
  bytesParsed += source.length;
  try {
    if (bytesParsed < COLD_BYTES || ++parses > HOT_PARSES) serialize();
    else withoutWasmOptimizer(serialize);
  } catch (cause) {
    throw new RangeError("The source is too deep or too large to parse", { cause });
  }
  const result = read(
    Buffer.from(prism.memory.buffer, prism.pm_buffer_value(buffer) >>> 0, prism.pm_buffer_length(buffer)),
  );
  prism.pm_buffer_free(buffer);
  prism.free(sourcePointer);
  prism.free(optionsPointer);
  instance = prism;
  return result;
}
