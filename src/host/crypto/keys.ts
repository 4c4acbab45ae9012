import type { KeyObject } from "node:crypto";
import type { ByteString } from "../../encoding/text.ts";
import { fromBuffer, nodeCrypto, toBuffer } from "./node-crypto.ts";

export type Key = KeyObject;

/** The options of Node's calls that take a key. */
export interface Padding {
  readonly padding?: number;
  readonly saltLength?: number;
  readonly oaepHash?: string;
}

/** PEM or DER, private or public, in any of the usual containers. Null if it is none of those. */
export function readKey(bytes: ByteString, passphrase: ByteString | null): Key | null {
  const { createPrivateKey, createPublicKey } = nodeCrypto();
  const format = bytes.includes("-----BEGIN ") ? "pem" : "der";
  const source = { key: toBuffer(bytes), format, passphrase: toBuffer(passphrase ?? "") } as const;
  const attempts = [
    ...(["pkcs8", "pkcs1", "sec1"] as const).map((type) => () => createPrivateKey({ ...source, type })),
    ...(["spki", "pkcs1"] as const).map((type) => () => createPublicKey({ ...source, type })),
  ];
  for (const attempt of attempts) {
    try {
      return attempt();
    } catch {
      // It may be in the next container.
    }
  }
  return null;
}

/** `container` is "pkcs8", "pkcs1" or "sec1" for a private key, and "spki" for any. */
export function writeKey(
  key: Key,
  container: string,
  asPem: boolean,
  cipher: string | null,
  passphrase: ByteString | null,
): ByteString {
  const subject = container === "spki" && key.type === "private" ? nodeCrypto().createPublicKey(key) : key;
  const protection = cipher === null ? {} : { cipher, passphrase: toBuffer(passphrase ?? "") };
  const written = subject.export({
    type: container as "pkcs8",
    format: (asPem ? "pem" : "der") as "der",
    ...protection,
  });
  return fromBuffer(Buffer.from(written));
}

/** Runs on Node's thread pool. `type` is Node's name, such as "rsa". */
export function generateKey(type: string, options: object): Promise<Key> {
  return new Promise((resolve, reject) => {
    nodeCrypto().generateKeyPair(type as "ed25519", options, (error, _, key) => (error ? reject(error) : resolve(key)));
  });
}

export function sign(key: Key, hash: string | null, data: ByteString, padding: Padding): ByteString {
  return fromBuffer(nodeCrypto().sign(hash, toBuffer(data), { key, ...padding }));
}

export function verify(
  key: Key,
  hash: string | null,
  data: ByteString,
  signature: ByteString,
  padding: Padding,
): boolean {
  return nodeCrypto().verify(hash, toBuffer(data), { key, ...padding }, toBuffer(signature));
}

export type RsaOperation = "publicEncrypt" | "privateDecrypt" | "privateEncrypt" | "publicDecrypt";

export function applyRsa(key: Key, operation: RsaOperation, data: ByteString, padding: Padding): ByteString {
  return fromBuffer(nodeCrypto()[operation]({ key, ...padding }, toBuffer(data)));
}

export function sharedSecret(privateKey: Key, peer: Key): ByteString {
  const publicKey = peer.type === "private" ? nodeCrypto().createPublicKey(peer) : peer;
  return fromBuffer(nodeCrypto().diffieHellman({ privateKey, publicKey }));
}
