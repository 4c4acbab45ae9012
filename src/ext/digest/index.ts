import { unpackDigits } from "../../core/pack/armor.ts";
import { createKnownDigest, type Digest } from "../../host/crypto/digest.ts";
import { RBasic } from "../../object/basic.ts";
import { typeName } from "../../object/describe.ts";
import { checkFrozen, typeError } from "../../object/errors.ts";
import type { Shape } from "../../object/shape.ts";
import { asciiBytes, binaryString } from "../../object/string.ts";
import { defineExtension, type Library } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";

// The algorithms. What they share with digests written in Ruby is in lib/digest/protocol.rb.

type Algorithm = readonly [className: string, name: string, digestLength: number, blockLength: number];

const FEATURES: Readonly<Record<string, readonly Algorithm[]>> = {
  md5: [["MD5", "md5", 16, 64]],
  rmd160: [["RMD160", "ripemd160", 20, 64]],
  sha1: [["SHA1", "sha1", 20, 64]],
  sha2: [
    ["SHA256", "sha256", 32, 64],
    ["SHA384", "sha384", 48, 128],
    ["SHA512", "sha512", 64, 128],
  ],
};

class RDigest extends RBasic {
  readonly algorithm: Algorithm;
  /** Null while nothing has been added. */
  running: Digest | null = null;

  constructor(shape: Shape, algorithm: Algorithm) {
    super(shape);
    this.algorithm = algorithm;
  }

  get digest(): Digest {
    return (this.running ??= createKnownDigest(this.algorithm[1]));
  }
}

function declareFramework(library: Library): void {
  library
    .module("Digest")
    .moduleFunction("hexencode", [param.string], (_, { bytes }) => asciiBytes(unpackDigits(bytes, 4, true)));
  library.module("Digest::Instance");
  library.class("Digest::Class", { includes: ["Digest::Instance"] });
  const base = library.class<RDigest>("Digest::Base", { superclass: "Digest::Class", allocate: null });

  base.method("initialize_copy", [param.value], (self, other) => {
    checkFrozen(self);
    if (!(other instanceof RDigest)) throw typeError(`wrong argument type ${typeName(other)} (expected digest)`);
    self.running = other.running && other.running.copy();
    return self;
  });
  base.method("reset", [], (self) => {
    self.running = null;
    return self;
  });
  base.method(["update", "<<"], [param.string], (self, string) => {
    self.digest.update(string.bytes);
    return self;
  });
  base.privateMethod("finish", [], (self) => {
    const { digest } = self;
    self.running = null;
    return binaryString(digest.finish());
  });
  base.method("digest_length", [], (self) => self.algorithm[2]);
  base.method("block_length", [], (self) => self.algorithm[3]);
}

defineExtension("digest", declareFramework);

for (const [feature, algorithms] of Object.entries(FEATURES)) {
  defineExtension(`digest/${feature}`, (library) => {
    for (const algorithm of algorithms) {
      const allocate = (shape: Shape): RDigest => new RDigest(shape, algorithm);
      library.class(`Digest::${algorithm[0]}`, { superclass: "Digest::Base", allocate });
    }
  });
}
