/** A running message digest over byte strings. */
export interface Digest {
  update(bytes: string): void;
  copy(): Digest;
  /** The digest cannot be used afterwards. */
  finish(): string;
}

function wrap(hash: import("node:crypto").Hash): Digest {
  return {
    update: (bytes) => void hash.update(bytes, "latin1"),
    copy: () => wrap(hash.copy()),
    finish: () => hash.digest("binary"),
  };
}

/** `algorithm` is OpenSSL's name. */
export function createDigest(algorithm: string): Digest {
  return wrap(process.getBuiltinModule("node:crypto").createHash(algorithm));
}
