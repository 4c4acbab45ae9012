import type { ByteString } from "../../encoding/text.ts";
import { readPrismWasm } from "../../host/assets.ts";
import { withoutWasmOptimizer } from "../../host/wasm.ts";

// The release of Prism whose output Ruby's own `prism` library reads. The compiler uses a later one.

export const SERIALIZERS = ["parse", "lex", "parse_lex", "parse_comments"] as const;
export const STRING_QUERIES = ["local", "constant", "method_name"] as const;
type Serializer = (typeof SERIALIZERS)[number];
type StringQuery = (typeof STRING_QUERIES)[number];

type FunctionName =
  | "_initialize"
  | "calloc"
  | "free"
  | `pm_buffer_${"sizeof" | "init" | "value" | "length" | "free"}`
  | `pm_serialize_${Serializer}`
  | `pm_string_query_${StringQuery}`;

interface Prism extends Record<FunctionName, (...words: number[]) => number> {
  readonly memory: { readonly buffer: SharedArrayBuffer };
  readonly stack_pointer: { value: number };
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Prism };
};

const STACK_BYTES = 8 << 20;
const WASI_BAD_DESCRIPTOR = 8;

let idle: Prism | null = null;

function instantiate(): Prism {
  const refusals = new Proxy({}, { get: () => (): number => WASI_BAD_DESCRIPTOR });
  const module = new WebAssembly.Module(readPrismWasm("prism-library"));
  const prism = new WebAssembly.Instance(module, { wasi_snapshot_preview1: refusals }).exports;
  prism._initialize();
  prism.stack_pointer.value = prism.calloc(1, STACK_BYTES) + STACK_BYTES;
  return prism;
}

/** Lends `use` a C string for each input. Null after a trap, which also ends that instance. */
function withInputs<T>(inputs: ByteString[], use: (prism: Prism, pointers: number[]) => T): T | null {
  const prism = idle ?? instantiate();
  idle = null;
  let result: T | null = null;
  try {
    const pointers = inputs.map((bytes) => {
      const pointer = prism.calloc(1, bytes.length + 1) >>> 0;
      Buffer.from(prism.memory.buffer).write(bytes, pointer, "latin1");
      return pointer;
    });
    withoutWasmOptimizer(() => (result = use(prism, pointers)));
    for (const pointer of pointers) prism.free(pointer);
  } catch {
    return null;
  }
  idle = prism;
  return result;
}

/** Null if the source exhausts the stack or memory. */
export function serialize(name: Serializer, source: ByteString, options: ByteString): ByteString | null {
  return withInputs([source, options], (prism, [sourcePointer, optionsPointer]) => {
    const buffer = prism.calloc(1, prism.pm_buffer_sizeof());
    prism.pm_buffer_init(buffer);
    prism[`pm_serialize_${name}`](buffer, sourcePointer, source.length, optionsPointer);
    const output = Buffer.from(
      prism.memory.buffer,
      prism.pm_buffer_value(buffer) >>> 0,
      prism.pm_buffer_length(buffer),
    );
    const bytes = output.toString("latin1");
    prism.pm_buffer_free(buffer);
    prism.free(buffer);
    return bytes;
  });
}

/** Null for an encoding that Prism does not know. */
export function queryString(name: StringQuery, text: ByteString, encoding: string): boolean | null {
  const answer = withInputs([text, encoding], (prism, [textPointer, encodingPointer]) =>
    prism[`pm_string_query_${name}`](textPointer, text.length, encodingPointer),
  );
  return answer === null || answer < 0 ? null : answer === 1;
}
