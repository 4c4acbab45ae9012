import type { ByteString } from "../../encoding/text.ts";
import { SystemFailure } from "../errors.ts";
import { CHUNK_SIZE, Descriptor, READABLE, WRITABLE, descriptorTable } from "./descriptor.ts";
import { createPipe } from "./pipe.ts";

/** A standard stream whose bytes go to a function. */
export class CapturedStream extends Descriptor {
  private readonly number: number;
  private readonly deliver: (bytes: ByteString) => void;
  /** What child processes write to, made for the first of them. */
  private pipe: [reader: Descriptor, writer: Descriptor] | null = null;

  constructor(number: number, deliver: (bytes: ByteString) => void) {
    super();
    this.number = number;
    this.deliver = deliver;
    descriptorTable.set(number, this);
  }

  override get fd(): number {
    return this.number;
  }

  override get ready(): number {
    return WRITABLE;
  }

  override read(): never {
    throw new SystemFailure("EBADF");
  }

  override write(bytes: ByteString): number {
    this.collect();
    const piece = bytes.slice(0, CHUNK_SIZE);
    this.deliver(piece);
    return piece.length;
  }

  override share(): number {
    if (this.pipe === null) {
      this.pipe = createPipe();
      this.pipe[0].watch({ events: READABLE, notify: () => this.collect() });
    }
    return this.pipe[1].share();
  }

  /** Delivers what children have written. */
  collect(): void {
    const bytes = this.pipe?.[0].read(CHUNK_SIZE);
    if (bytes) this.deliver(bytes);
  }

  protected override dispose(): void {}
}
