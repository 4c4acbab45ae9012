import type { CipherCCM, CipherCCMOptions, CipherCCMTypes, CipherInfo, DecipherCCM } from "node:crypto";
import type { ByteString } from "../../encoding/text.ts";
import { fromBuffer, nodeCrypto, toBuffer } from "./node-crypto.ts";

export function cipherNames(): string[] {
  return nodeCrypto().getCiphers();
}

export function describeCipher(name: string): CipherInfo | undefined {
  return nodeCrypto().getCipherInfo(name);
}

/** The encryption or decryption of one message. */
export class CipherRun {
  private readonly cipher: CipherCCM | DecipherCCM;

  constructor(name: string, encrypts: boolean, key: ByteString, iv: ByteString, authTagLength: number | undefined) {
    const args = [name as CipherCCMTypes, toBuffer(key), toBuffer(iv), { authTagLength } as CipherCCMOptions] as const;
    this.cipher = encrypts ? nodeCrypto().createCipheriv(...args) : nodeCrypto().createDecipheriv(...args);
  }

  set pads(pads: boolean) {
    this.cipher.setAutoPadding(pads);
  }

  get tag(): ByteString {
    return fromBuffer((this.cipher as CipherCCM).getAuthTag());
  }

  set tag(tag: ByteString) {
    (this.cipher as DecipherCCM).setAuthTag(toBuffer(tag));
  }

  /** Only CCM needs the message's length. */
  authenticate(data: ByteString, plaintextLength: number | undefined): void {
    this.cipher.setAAD(toBuffer(data), { plaintextLength: plaintextLength! });
  }

  update(bytes: ByteString): ByteString {
    return fromBuffer(this.cipher.update(toBuffer(bytes)));
  }

  finish(): ByteString {
    return fromBuffer(this.cipher.final());
  }
}
