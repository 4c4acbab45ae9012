import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { DIST } from "../paths.ts";

const HEADER_BYTES = 8;
const EXPORT_SECTION = 7;
const GLOBAL_EXPORT = 3;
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

/** Exports global 0, so that the runtime can give the parser a larger stack. */
function exportStackPointer(wasm: Buffer): Buffer {
  let section = HEADER_BYTES;
  let [size, content] = readLeb128(wasm, section + 1);
  while (wasm[section] !== EXPORT_SECTION) {
    section = content + size;
    [size, content] = readLeb128(wasm, section + 1);
  }
  const [count, entries] = readLeb128(wasm, content);
  const added = [STACK_POINTER.length, ...Buffer.from(STACK_POINTER), GLOBAL_EXPORT, 0];
  const exports = [...leb128(count + 1), ...wasm.subarray(entries, content + size), ...added];
  const patched = Buffer.from([EXPORT_SECTION, ...leb128(exports.length), ...exports]);
  return Buffer.concat([wasm.subarray(0, section), patched, wasm.subarray(content + size)]);
}

export function writePrismWasm(): void {
  const prism = dirname(createRequire(import.meta.url).resolve("@ruby/prism"));
  writeFileSync(join(DIST, "prism.wasm"), exportStackPointer(readFileSync(join(prism, "prism.wasm"))));
}
