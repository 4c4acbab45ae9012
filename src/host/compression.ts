import { byteOf, loadScratch, sizeOf } from "../encoding/text.ts";
/** The native handle under Node's streams. Only it can compress in steps without waiting for the event loop. */
interface Handle {
  writeSync(
    flush: number,
    input: Buffer,
    from: number,
    available: number,
    output: Buffer,
    to: number,
    room: number,
  ): void;
  onerror: (message: string, code: number) => void;
  close(): void;
}

interface NodeStream {
  readonly _handle: Handle;
  /** After a write: the room left in the output, and the input left unread. */
  readonly _writeState: Uint32Array;
}

export interface CodecOptions {
  readonly level: number;
  /** As zlib takes it: negative for no framing, plus 16 for gzip's, and plus 32 to detect either. */
  readonly windowBits: number;
  readonly memLevel: number;
  readonly strategy: number;
  readonly dictionary: string | undefined;
}

export interface Step {
  readonly output: string;
  /** How many bytes at the end of the input were not used. */
  readonly unread: number;
  /** zlib's status and message, if it failed. */
  readonly error: { readonly code: number; readonly message: string } | null;
}

const CHUNK_BYTES = 1 << 16;
const MAX_OUTPUT_BYTES = 2 ** 29 - 2 * CHUNK_BYTES;
const MEMORY_ERROR = -4;

/** One zlib stream, over strings of bytes. */
export class Codec {
  private readonly stream: NodeStream;
  private error: Step["error"] = null;

  constructor(deflates: boolean, { windowBits, dictionary, ...rest }: CodecOptions) {
    const zlib = process.getBuiltinModule("node:zlib");
    const framings = deflates
      ? [zlib.createDeflateRaw, zlib.createDeflate, zlib.createGzip]
      : [zlib.createInflateRaw, zlib.createInflate, zlib.createGunzip, zlib.createUnzip];
    this.stream = framings[windowBits < 0 ? 0 : 1 + (windowBits >> 4)]({
      ...rest,
      windowBits: Math.max(Math.abs(windowBits) & 15 || 15, 9),
      dictionary: dictionary === undefined ? undefined : Buffer.from(dictionary, "latin1"),
    }) as unknown as NodeStream;
    this.stream._handle.onerror = (message, code) => (this.error = { code, message });
  }

  run(bytes: string, flush: number): Step {
    const { _handle: handle, _writeState: state } = this.stream;
    const input = Buffer.from(bytes, "latin1");
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let output = "";
    let unread = input.length;
    this.error = null;
    do {
      handle.writeSync(flush, input, input.length - unread, unread, chunk, 0, CHUNK_BYTES);
      if (output.length > MAX_OUTPUT_BYTES) this.error = { code: MEMORY_ERROR, message: "insufficient memory" };
      if (this.error !== null) break;
      output += chunk.toString("latin1", 0, CHUNK_BYTES - state[0]);
      unread = state[1];
    } while (state[0] === 0);
    return { output, unread, error: this.error };
  }

  close(): void {
    this.stream._handle.close();
  }
}

/** Up to this many bytes, a loop here is done before a call into Node has begun. */
const SHORT = 64;
let crcTable: Int32Array | undefined;

function shortCrc32(bytes: string, initial: number): number {
  const table = (crcTable ??= Int32Array.from({ length: 256 }, (_, entry) => {
    for (let bit = 0; bit < 8; bit++) entry = entry & 1 ? 0xedb88320 ^ (entry >>> 1) : entry >>> 1;
    return entry;
  }));
  let crc = ~initial;
  for (let at = 0, size = sizeOf(bytes); at < size; at++) crc = table[(crc ^ byteOf(bytes, at)) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

let zlibCrc32: typeof import("node:zlib").crc32 | undefined;

export function crc32(bytes: string, initial: number): number {
  if (sizeOf(bytes) <= SHORT) return shortCrc32(bytes, initial);
  return (zlibCrc32 ??= process.getBuiltinModule("node:zlib").crc32)(
    loadScratch(bytes).subarray(0, sizeOf(bytes)),
    initial,
  );
}

export function zlibVersion(): string {
  return process.versions.zlib;
}
