import type { ByteString } from "../../encoding/text.ts";

let loaded: typeof import("node:crypto") | undefined;

/** It loads on first use, so that other programs start without it. */
export function nodeCrypto(): typeof import("node:crypto") {
  return (loaded ??= process.getBuiltinModule("node:crypto"));
}

export function toBuffer(bytes: ByteString): Buffer {
  return Buffer.from(bytes, "latin1");
}

export function fromBuffer(buffer: Buffer): ByteString {
  return buffer.toString("latin1");
}

export function openSslVersion(): string {
  return process.versions.openssl;
}

/** OpenSSL's own words for an error, where Node passes them on. */
export function reasonOf(error: Error): string {
  return (error as { reason?: string }).reason ?? error.message;
}

export function equalInConstantTime(left: ByteString, right: ByteString): boolean {
  return nodeCrypto().timingSafeEqual(toBuffer(left), toBuffer(right));
}
