import { offload } from "../../core/fiber/offload.ts";
import { Codec, crc32, zlibVersion } from "../../host/compression.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { argumentError } from "../../object/errors.ts";
import { asciiString, binaryString } from "../../object/string.ts";
import { isTruthy } from "../../object/value.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";

// Zlib is written in Ruby, under lib. This lends it the host's compressor and the checksums.

class RCodec extends RBasic {
  codec: Codec | null = null;
}

const ADLER_MODULUS = 65521;

function adler32(bytes: string, initial: number): number {
  let low = (initial & 0xffff) % ADLER_MODULUS;
  let high = (initial >>> 16) % ADLER_MODULUS;
  for (let index = 0; index < bytes.length; index++) {
    if ((low += bytes.charCodeAt(index)) >= ADLER_MODULUS) low -= ADLER_MODULUS;
    if ((high += low) >= ADLER_MODULUS) high -= ADLER_MODULUS;
  }
  return high * 65536 + low;
}

defineExtension("zlib/codec", (library) => {
  const { int, long, string, value } = param;
  library.module("Zlib");
  const codec = library.class<RCodec>("Zlib::Codec", { allocate: (shape) => new RCodec(shape) });

  codec.singletonMethod("version", [], () => asciiString(zlibVersion()));
  codec.singletonMethod("crc32", [string, long], (_, { bytes }, initial) => crc32(bytes, initial >>> 0));
  codec.singletonMethod("adler32", [string, long], (_, { bytes }, initial) => adler32(bytes, initial));

  codec.method(
    "initialize",
    [value, int, int, int, int, param.nullable(string)],
    (self, deflates, level, windowBits, memLevel, strategy, dictionary) => {
      self.codec = new Codec(isTruthy(deflates), {
        level,
        windowBits,
        memLevel,
        strategy,
        dictionary: dictionary?.bytes,
      });
      return self;
    },
  );

  // The output, the count of unread bytes, and zlib's status and message if it failed.
  codec.method("run", [string, int], function* (self, { bytes }, flush) {
    const { output, unread, error } = yield* offload(() => {
      if (self.codec === null || flush < 0 || flush > 5) throw argumentError("invalid flush mode or closed stream");
      return self.codec.run(bytes, flush);
    });
    return new RArray([binaryString(output), unread, error && error.code, error && asciiString(error.message)]);
  });

  codec.method("close", [], (self) => {
    self.codec?.close();
    return (self.codec = null);
  });
});
