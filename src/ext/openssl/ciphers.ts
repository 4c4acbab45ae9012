import { CipherRun, cipherNames, describeCipher } from "../../host/crypto/cipher.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { asciiString, binaryString } from "../../object/string.ts";
import { isTruthy } from "../../object/value.ts";
import type { Library } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { raising } from "./failures.ts";

class RCipherRun extends RBasic {
  run!: CipherRun;
}

function attempt<T>(action: () => T): T {
  return raising("Cipher::CipherError", action);
}

export function declareCiphers(library: Library): void {
  const { name, string, value } = param;
  const length = param.nullable(param.int);
  const run = library.class<RCipherRun>("OpenSSL::Native::CipherRun", { allocate: (shape) => new RCipherRun(shape) });

  run.singletonMethod("names", [], () => new RArray(cipherNames().map(asciiString)));
  run.singletonMethod("describe", [name], (_, algorithm) => {
    const info = describeCipher(algorithm);
    if (info === undefined) return null;
    return new RArray([
      asciiString(info.name),
      asciiString(info.mode),
      info.keyLength,
      info.ivLength ?? 0,
      info.blockSize ?? 1,
    ]);
  });

  run.method("initialize", [name, value, string, string, length], (self, algorithm, encrypts, key, iv, tagLength) => {
    self.run = attempt(() => new CipherRun(algorithm, isTruthy(encrypts), key.bytes, iv.bytes, tagLength ?? undefined));
    return self;
  });
  run.method("pads=", [value], (self, pads) => attempt(() => (self.run.pads = isTruthy(pads))));
  run.method("tag", [], (self) => binaryString(attempt(() => self.run.tag)));
  run.method("tag=", [string], (self, tag) => attempt(() => ((self.run.tag = tag.bytes), tag)));
  run.method("authenticate", [string, length], (self, { bytes }, messageLength) => {
    attempt(() => self.run.authenticate(bytes, messageLength ?? undefined));
    return null;
  });
  run.method("update", [string], (self, { bytes }) => binaryString(attempt(() => self.run.update(bytes))));
  run.method("finish", [], (self) => binaryString(attempt(() => self.run.finish())));
}
