import { loadProgram, storeProgram } from "../../bytecode/stored.ts";
import type { CompileOptions, CompiledProgram } from "../../compiler/compile.ts";
import { CacheDirectory } from "../../host/cache-directory.ts";
import type { Result, Task } from "../../object/result.ts";
import { perVM } from "../../vm/state.ts";

// Bytecode that outlives the process. An entry holds the very source that it was compiled from, so no edit can go
// unseen, whatever happens to a file's size and times.

type Compile = () => CompiledProgram;

/** Stored bytecode can be a hundred times its source, and must fit in one string. */
const MAX_FILE_BYTES = 2 << 20;
/** How many evals are kept for one file, and how large each may be. */
const MAX_EVALS = 5000;
const MAX_EVAL_BYTES = 1 << 14;
const LENGTH_BYTES = 4;

const directory = perVM(() => ({ opened: CacheDirectory.open() }));

/** Each part follows its length. */
function joined(parts: readonly Uint8Array[]): Uint8Array[] {
  return parts.flatMap((part) => {
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32LE(part.length);
    return [length, part];
  });
}

function partsOf(entry: Buffer | null): Buffer[] {
  const parts: Buffer[] = [];
  for (let start = LENGTH_BYTES; entry !== null && start <= entry.length;) {
    const end = start + entry.readUInt32LE(start - LENGTH_BYTES);
    parts.push(entry.subarray(start, end));
    start = end + LENGTH_BYTES;
  }
  return parts;
}

/** The evals that ran while one file was loading: the methods that libraries write with `class_eval`. */
class EvalBatch {
  private readonly key: string;
  private stored: Map<string, Buffer> | null = null;
  private readonly used: Map<string, Uint8Array> = new Map();
  private isChanged: boolean = false;

  constructor(path: string) {
    this.key = `evals ${path}`;
  }

  fetch(cache: CacheDirectory, text: string, options: CompileOptions, compile: Compile): CompiledProgram {
    const key = JSON.stringify(options) + text;
    const known = (this.stored ??= this.read(cache)).get(key);
    const program = known === undefined ? compile() : loadProgram<CompiledProgram>(known, options);
    if (this.used.size < MAX_EVALS && !this.used.has(key)) {
      this.used.set(key, known ?? storeProgram(program));
      this.isChanged ||= known === undefined;
    }
    return program;
  }

  save(): void {
    if (!this.isChanged) return;
    const parts = [...this.used].flatMap(([key, program]) => [Buffer.from(key), program]);
    directory().opened!.write(this.key, joined(parts));
  }

  private read(cache: CacheDirectory): Map<string, Buffer> {
    const parts = partsOf(cache.read(this.key));
    const programs = new Map<string, Buffer>();
    for (let index = 0; index < parts.length; index += 2) programs.set(parts[index].toString(), parts[index + 1]);
    return programs;
  }
}

/** Innermost last. With several threads loading, an eval may join another's batch, which costs only a miss. */
const openBatches = perVM((): EvalBatch[] => []);

export function* cachingEvals(path: string, run: () => Result): Task<void> {
  const batch = new EvalBatch(path);
  const batches = openBatches();
  batches.push(batch);
  try {
    yield run();
  } finally {
    batches.splice(batches.lastIndexOf(batch), 1);
    batch.save();
  }
}

/** An eval that defines no method is likely to be data or a user's input, which should not be left on disk. */
function cachedEval(source: Buffer, options: CompileOptions, compile: Compile): CompiledProgram {
  const batch = openBatches().at(-1);
  if (batch === undefined || source.length > MAX_EVAL_BYTES) return compile();
  const text = source.toString("latin1");
  const cache = /\bdef /.test(text) ? directory().opened : null;
  return cache === null ? compile() : batch.fetch(cache, text, options, compile);
}

function cachedFile(source: Buffer, options: CompileOptions, compile: Compile): CompiledProgram {
  const cache = directory().opened;
  if (cache === null) return compile();
  const key = JSON.stringify(options);
  const [storedSource, stored] = partsOf(cache.read(key));
  if (stored !== undefined && storedSource.equals(source)) return loadProgram(stored, options);
  const program = compile();
  cache.write(key, joined([source, storeProgram(program)]));
  return program;
}

/** What `compile` gives, or what it gave an earlier run for the same source and options. */
export function cached(bytes: Uint8Array, options: CompileOptions, compile: Compile): CompiledProgram {
  const source = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (options.kind === "eval") return cachedEval(source, options, compile);
  return options.realPath === null || source.length > MAX_FILE_BYTES ? compile() : cachedFile(source, options, compile);
}
