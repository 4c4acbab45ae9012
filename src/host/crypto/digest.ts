import type { Hash } from "node:crypto";
import { type ByteString, isAscii } from "../../encoding/text.ts";
import { fromBuffer, nodeCrypto, toBuffer } from "./node-crypto.ts";

/** A running message digest over byte strings. */
export interface Digest {
  update(bytes: ByteString): void;
  copy(): Digest;
  /** The digest cannot be used afterwards. */
  finish(): ByteString;
}

function wrap(hash: Hash): Digest {
  return {
    update: (bytes) => void hash.update(bytes, "latin1"),
    copy: () => wrap(hash.copy()),
    finish: () => hash.digest("binary"),
  };
}

const MOST_HELD = 4096;

/** Holds a short message back, since Node digests one in a single call far sooner than it makes a Hash. */
class LazyDigest implements Digest {
  private running: Digest | null = null;

  constructor(
    private readonly algorithm: string,
    private held: ByteString,
  ) {}

  update(bytes: ByteString): void {
    if (this.running === null && this.held.length + bytes.length <= MOST_HELD) this.held += bytes;
    else (this.running ??= wrap(nodeCrypto().createHash(this.algorithm).update(this.held, "latin1"))).update(bytes);
  }

  copy(): Digest {
    return this.running?.copy() ?? new LazyDigest(this.algorithm, this.held);
  }

  finish(): ByteString {
    const { held } = this;
    return this.running?.finish() ?? nodeCrypto().hash(this.algorithm, isAscii(held) ? held : toBuffer(held), "binary");
  }
}

/** `algorithm` is OpenSSL's name. It throws for one that Node lacks. */
export function createDigest(algorithm: string): Digest {
  return wrap(nodeCrypto().createHash(algorithm));
}

/** The same for an algorithm that Node is known to have. */
export function createKnownDigest(algorithm: string): Digest {
  return new LazyDigest(algorithm, "");
}

function nest(inner: Digest, outer: Digest): Digest {
  return {
    update: (bytes) => inner.update(bytes),
    copy: () => nest(inner.copy(), outer.copy()),
    finish(): ByteString {
      outer.update(inner.finish());
      return outer.finish();
    },
  };
}

/** RFC 2104. Node's own HMAC cannot be copied, so it could not give a digest and then go on. */
export function createHmac(algorithm: string, blockLength: number, key: ByteString): Digest {
  const block = Buffer.alloc(blockLength);
  block.set(key.length > blockLength ? nodeCrypto().hash(algorithm, toBuffer(key), "buffer") : toBuffer(key));
  const [inner, outer] = [0x36, 0x5c].map((pad) =>
    wrap(
      nodeCrypto()
        .createHash(algorithm)
        .update(block.map((byte) => byte ^ pad)),
    ),
  );
  return nest(inner, outer);
}

/** Runs on Node's thread pool. */
function inBackground(start: (done: (error: Error | null, result: Buffer) => void) => void): Promise<ByteString> {
  return new Promise((resolve, reject) =>
    start((error, result) => (error ? reject(error) : resolve(fromBuffer(result)))),
  );
}

export function pbkdf2(
  secret: ByteString,
  salt: ByteString,
  rounds: number,
  length: number,
  hash: string,
): Promise<ByteString> {
  return inBackground((done) => nodeCrypto().pbkdf2(toBuffer(secret), toBuffer(salt), rounds, length, hash, done));
}

export function scrypt(
  secret: ByteString,
  salt: ByteString,
  cost: Record<"N" | "r" | "p", number>,
  length: number,
): Promise<ByteString> {
  const options = { ...cost, maxmem: Number.MAX_SAFE_INTEGER };
  return inBackground((done) => nodeCrypto().scrypt(toBuffer(secret), toBuffer(salt), length, options, done));
}

export function hkdf(secret: ByteString, salt: ByteString, info: ByteString, length: number, hash: string): ByteString {
  return fromBuffer(Buffer.from(nodeCrypto().hkdfSync(hash, toBuffer(secret), toBuffer(salt), toBuffer(info), length)));
}
