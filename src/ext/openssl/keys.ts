import * as host from "../../host/crypto/keys.ts";
import { RArray } from "../../object/array.ts";
import { type RString, asciiString, binaryString } from "../../object/string.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import type { Library } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { awaiting, raising } from "./failures.ts";

// In Ruby a key is a frozen String of DER, so that it can be copied, dumped and shared between Ractors.

const KEY_ERROR = "PKey::PKeyError";

const parsed = new WeakMap<RString, host.Key>();

function withKey<T>(der: RString, action: (key: host.Key) => T): T {
  return raising(KEY_ERROR, () => {
    if (!parsed.has(der)) parsed.set(der, host.readKey(der.bytes, null)!);
    return action(parsed.get(der)!);
  });
}

/** Its DER, its type, whether it is private, and its curve. */
function describe(key: host.Key): Value {
  const isPrivate = key.type === "private";
  const der = binaryString(host.writeKey(key, isPrivate ? "pkcs8" : "spki", false, null, null));
  const curve = key.asymmetricKeyDetails?.namedCurve;
  parsed.set(der, key);
  return new RArray([der, asciiString(key.asymmetricKeyType ?? ""), isPrivate, curve ? asciiString(curve) : null]);
}

/** From an Array of the mode, the salt's length and OAEP's digest, each of which may be nil. */
function paddingOf({ elements }: RArray): host.Padding {
  const [padding, saltLength, oaepHash] = elements as [number | null, number | null, RString | null];
  return { padding: padding ?? undefined, saltLength: saltLength ?? undefined, oaepHash: oaepHash?.bytes };
}

export function declareKeys(library: Library): void {
  const { array, name, nullable, string, value } = param;
  const native = library.module("OpenSSL::Native");

  native.singletonMethod("read_key", [string, nullable(string)], (_, { bytes }, passphrase) => {
    const key = host.readKey(bytes, passphrase && passphrase.bytes);
    return key && raising(KEY_ERROR, () => describe(key));
  });
  native.singletonMethod(
    "generate_key",
    [name, param.int, param.long, nullable(name)],
    function* (_, type, modulusLength, publicExponent, namedCurve) {
      return describe(
        yield* awaiting(KEY_ERROR, host.generateKey(type, { modulusLength, publicExponent, namedCurve })),
      );
    },
  );
  native.singletonMethod(
    "write_key",
    [string, name, value, nullable(name), nullable(string)],
    (_, der, container, asPem, cipher, passphrase) =>
      binaryString(
        withKey(der, (key) => host.writeKey(key, container, isTruthy(asPem), cipher, passphrase && passphrase.bytes)),
      ),
  );
  native.singletonMethod("sign", [string, nullable(name), string, array], (_, der, hash, data, padding) =>
    binaryString(withKey(der, (key) => host.sign(key, hash, data.bytes, paddingOf(padding)))),
  );
  native.singletonMethod(
    "verify",
    [string, nullable(name), string, string, array],
    (_, der, hash, data, signature, padding) =>
      withKey(der, (key) => host.verify(key, hash, data.bytes, signature.bytes, paddingOf(padding))),
  );
  native.singletonMethod("apply_rsa", [string, name, string, array], (_, der, operation, data, padding) =>
    binaryString(
      withKey(der, (key) => host.applyRsa(key, operation as host.RsaOperation, data.bytes, paddingOf(padding))),
    ),
  );
  native.singletonMethod("derive", [string, string], (_, own, other) =>
    binaryString(withKey(own, (key) => withKey(other, (peer) => host.sharedSecret(key, peer)))),
  );
}
