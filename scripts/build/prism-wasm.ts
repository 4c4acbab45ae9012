import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { DIST } from "../paths.ts";

const HEADER_BYTES = 8;
const CUSTOM_SECTION = 0;
const MEMORY_SECTION = 5;
const EXPORT_SECTION = 7;
const GLOBAL_EXPORT = 3;
const SHARED_LIMITS = 3;
const MAX_PAGES = 1 << 16;
const STACK_POINTER = "stack_pointer";

function readLeb128(bytes: Buffer, start: number): [value: number, end: number] {
  let value = 0;
  let end = start;
  do value += (bytes[end] & 0x7f) * 0x80 ** (end - start);
  while (bytes[end++] & 0x80);
  return [value, end];
}

function leb128(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb128(value >> 7)];
}

/** Replaces the content of the section with this id. */
function patchSection(wasm: Buffer, id: number, patch: (content: Buffer) => number[]): Buffer {
  let section = HEADER_BYTES;
  let [size, content] = readLeb128(wasm, section + 1);
  while (wasm[section] !== id) {
    section = content + size;
    [size, content] = readLeb128(wasm, section + 1);
  }
  const bytes = patch(wasm.subarray(content, content + size));
  const patched = Buffer.from([id, ...leb128(bytes.length), ...bytes]);
  return Buffer.concat([wasm.subarray(0, section), patched, wasm.subarray(content + size)]);
}

/** Exports global 0, so that the runtime can give the parser a larger stack. */
function exportStackPointer(exports: Buffer): number[] {
  const [count, entries] = readLeb128(exports, 0);
  const added = [STACK_POINTER.length, ...Buffer.from(STACK_POINTER), GLOBAL_EXPORT, 0];
  return [...leb128(count + 1), ...exports.subarray(entries), ...added];
}

/**
 * Growing an ordinary memory detaches its buffer, and once any buffer has been detached, V8 checks for that at every
 * access to a typed array in the whole runtime. A shared memory grows in place.
 */
function shareMemory(memories: Buffer): number[] {
  const [initialPages] = readLeb128(memories, 2);
  return [1, SHARED_LIMITS, ...leb128(initialPages), ...leb128(MAX_PAGES)];
}

/** Custom sections hold only debugging information, which can be several times the code. */
function withoutCustomSections(wasm: Buffer): Buffer {
  const parts = [wasm.subarray(0, HEADER_BYTES)];
  for (let section = HEADER_BYTES; section < wasm.length;) {
    const [size, content] = readLeb128(wasm, section + 1);
    if (wasm[section] !== CUSTOM_SECTION) parts.push(wasm.subarray(section, content + size));
    section = content + size;
  }
  return Buffer.concat(parts);
}

/** One release parses for the compiler. The other goes with the `prism` library, and so with Ripper. */
export function writePrismWasm(): void {
  for (const [name, packageName] of Object.entries({ prism: "@ruby/prism", "prism-library": "prism-1.7" })) {
    const wasm = readFileSync(join(dirname(createRequire(import.meta.url).resolve(packageName)), "prism.wasm"));
    const exported = patchSection(withoutCustomSections(wasm), EXPORT_SECTION, exportStackPointer);
    writeFileSync(join(DIST, `${name}.wasm`), patchSection(exported, MEMORY_SECTION, shareMemory));
  }
}
