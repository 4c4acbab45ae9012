import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";

/** A hash of the running bundle. Only the command has one, so nothing else keeps a cache. */
declare const BUILD_ID: string | undefined;

const MAX_BYTES = 256 << 20;
/** The directory is measured once for about this many bytes written, by whichever process writes them. */
const BYTES_BETWEEN_CHECKS = 4 << 20;
const BLOCK_BYTES = 4096;
const CHECKSUM_BYTES = 4;
const ENTRY_NAME = /^[0-9a-f]{8}\.rutile(\.\w+)?$/;

function checksum(data: string | Buffer, seed: number = 0): number {
  return process.getBuiltinModule("node:zlib").crc32(data, seed);
}

function configuredPath(): string | null {
  const { RUTILE_CACHE: chosen, XDG_CACHE_HOME: base = "", HOME: home = "" } = process.env;
  if (chosen) return chosen === "off" ? null : resolve(chosen);
  if (isAbsolute(base)) return join(base, "rutile");
  return isAbsolute(home) ? join(home, ".cache/rutile") : null;
}

/** What is read from the directory is run, so nobody else may be able to write there. */
function isPrivate(path: string): boolean {
  const { uid, mode } = statSync(path, { throwIfNoEntry: false }) ?? create(path);
  return uid === process.geteuid!() && (mode & 0o022) === 0;
}

/** Under `sudo` the home directory may be another user's, who could not use what we made there. */
function create(path: string): { uid: number; mode: number } {
  let parent = resolve(path, "..");
  while (statSync(parent, { throwIfNoEntry: false }) === undefined) parent = resolve(parent, "..");
  const above = statSync(parent);
  if (above.uid !== process.geteuid!() && (above.mode & 0o002) === 0) return above;
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return statSync(path);
}

/**
 * Bytes by key, kept between runs of one build. It is only ever a shortcut: whatever cannot be read or written is
 * a miss. An entry is a checksum, its whole key and its value, and it appears under its name only when complete.
 */
export class CacheDirectory {
  private readonly path: string;
  private readonly build: string;
  private readonly maxBytes: number;

  constructor(path: string, build: string, maxBytes: number = MAX_BYTES) {
    this.path = path;
    this.build = build;
    this.maxBytes = maxBytes;
  }

  static open(): CacheDirectory | null {
    if (typeof BUILD_ID !== "string") return null;
    try {
      const path = configuredPath();
      return path !== null && isPrivate(path) ? new CacheDirectory(path, BUILD_ID) : null;
    } catch {
      return null;
    }
  }

  read(key: string): Buffer | null {
    const { file, heading } = this.locate(key);
    try {
      const entry = readFileSync(file);
      const content = entry.subarray(CHECKSUM_BYTES);
      const isIntact =
        entry.readUInt32LE() === checksum(content) && heading.equals(content.subarray(0, heading.length));
      return isIntact ? content.subarray(heading.length) : null;
    } catch {
      return null;
    }
  }

  write(key: string, parts: readonly Uint8Array[]): void {
    const { file, heading } = this.locate(key);
    const entry = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), heading, ...parts]);
    if (entry.length > this.maxBytes / 8) return;
    entry.writeUInt32LE(checksum(entry.subarray(CHECKSUM_BYTES)));
    const draft = `${file}.${process.pid}_${Math.random().toString(36).slice(2)}`;
    try {
      try {
        writeFileSync(draft, entry, { flag: "wx", mode: 0o600 });
        renameSync(draft, file);
      } catch {
        rmSync(draft, { force: true });
      }
      if (Math.random() * BYTES_BETWEEN_CHECKS < entry.length + BLOCK_BYTES) this.trim();
    } catch {
      // The directory has gone, or is read-only.
    }
  }

  /** Once over the limit, keeps the most recently used entries that fill three quarters of it. */
  trim(): void {
    const entries = readdirSync(this.path)
      .filter((name) => ENTRY_NAME.test(name))
      .flatMap((name) => {
        const file = join(this.path, name);
        const stats = statSync(file, { throwIfNoEntry: false });
        return stats ? [{ file, bytes: stats.size + BLOCK_BYTES, used: Math.max(stats.atimeMs, stats.mtimeMs) }] : [];
      });
    let total = entries.reduce((sum, { bytes }) => sum + bytes, 0);
    if (total <= this.maxBytes) return;
    for (const { file, bytes } of entries.sort((left, right) => left.used - right.used)) {
      if (total <= this.maxBytes * 0.75) break;
      rmSync(file, { force: true });
      total -= bytes;
    }
  }

  private locate(key: string): { file: string; heading: Buffer } {
    const heading = Buffer.from(`${this.build} ${key}\0`);
    return { file: `${this.path}/${checksum(heading).toString(16).padStart(8, "0")}.rutile`, heading };
  }
}
