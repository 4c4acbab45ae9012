import type { Constant } from "../bytecode.ts";

/** What the tools need from the rest of rutile, which their bundle does not hold. */
export interface Runtime {
  /** What Ruby's `inspect` gives. */
  readonly inspect: (constant: Constant) => string;
  readonly hasEncoding: (name: string) => boolean;
  readonly hasClass: (name: string) => boolean;
  readonly checksum: (bytes: Buffer) => number;
}
