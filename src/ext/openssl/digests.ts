import { type Digest, createDigest, createHmac, hkdf, pbkdf2, scrypt } from "../../host/crypto/digest.ts";
import { equalInConstantTime } from "../../host/crypto/node-crypto.ts";
import { RBasic } from "../../object/basic.ts";
import { argumentError } from "../../object/errors.ts";
import type { Shape } from "../../object/shape.ts";
import { binaryString } from "../../object/string.ts";
import { classNamed } from "../../object/world.ts";
import type { Library } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { awaiting, raising } from "./failures.ts";

class RHasher extends RBasic {
  readonly digest: Digest;

  constructor(digest: Digest, shape: Shape = classNamed("OpenSSL::Native::Hasher").rootShape()) {
    super(shape);
    this.digest = digest;
  }
}

function checkSize(size: number): number {
  if (size < 0) throw argumentError("negative string size (or size too big)");
  return size;
}

export function declareDigests(library: Library): void {
  const { int, long, name, string } = param;
  const hasher = library.class<RHasher>("OpenSSL::Native::Hasher", { allocate: null });
  hasher.singletonMethod("digest", [name], (_, algorithm) => new RHasher(createDigest(algorithm)));
  hasher.singletonMethod("hmac", [name, int, string], (_, algorithm, blockLength, key) => {
    return new RHasher(createHmac(algorithm, blockLength, key.bytes));
  });
  hasher.method("update", [string], (self, { bytes }) => (self.digest.update(bytes), null));
  hasher.method("copy", [], (self) => new RHasher(self.digest.copy()));
  hasher.method("result", [], (self) => binaryString(self.digest.copy().finish()));

  library.module("OpenSSL").moduleFunction("fixed_length_secure_compare", [string, string], (_, left, right) => {
    if (left.byteLength !== right.byteLength) throw argumentError("inputs must be of equal length");
    return equalInConstantTime(left.bytes, right.bytes);
  });

  const native = library.module("OpenSSL::Native");
  const KDF_ERROR = "KDF::KDFError";
  native.singletonMethod("pbkdf2", [string, string, int, int, name], function* (_, secret, salt, rounds, size, hash) {
    if (checkSize(size) === 0) return binaryString("");
    const work =
      rounds > 0
        ? pbkdf2(secret.bytes, salt.bytes, rounds, size, hash)
        : Promise.reject(new Error("invalid iteration count"));
    return binaryString(yield* awaiting(KDF_ERROR, work, "PKCS5_PBKDF2_HMAC: "));
  });
  native.singletonMethod("scrypt", [string, string, long, long, long, int], function* (_, secret, salt, N, r, p, size) {
    if (checkSize(size) === 0) return binaryString("");
    // Node would take a zero for its default.
    const work =
      Math.min(N, r, p) > 0
        ? scrypt(secret.bytes, salt.bytes, { N, r, p }, size)
        : Promise.reject(new Error("invalid parameters"));
    return binaryString(yield* awaiting(KDF_ERROR, work, "EVP_PBE_scrypt: "));
  });
  native.singletonMethod("hkdf", [string, string, string, int, name], (_, secret, salt, info, size, hash) =>
    binaryString(raising(KDF_ERROR, () => hkdf(secret.bytes, salt.bytes, info.bytes, checkSize(size), hash))),
  );
}
