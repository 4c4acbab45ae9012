import type { ByteString } from "../../encoding/text.ts";

/** Longer pieces stay apart, since joining them would copy them. */
const MAX_JOINED = 4096;

/** Bytes on their way from a writer to a reader on the same JavaScript thread. */
export class ByteQueue {
  length: number = 0;
  /** The first piece, which is usually the only one. */
  private head: ByteString = "";
  private readonly rest: ByteString[] = [];

  push(bytes: ByteString): void {
    const { rest } = this;
    const last = rest.length - 1;
    if (last < 0 && this.length < MAX_JOINED) this.head += bytes;
    else if (last >= 0 && rest[last].length < MAX_JOINED) rest[last] += bytes;
    else rest.push(bytes);
    this.length += bytes.length;
  }

  /** Removes up to `limit` bytes. */
  take(limit: number): ByteString {
    let bytes = "";
    let left = limit < this.length ? limit : this.length;
    this.length -= left;
    while (left > 0) {
      const { head } = this;
      if (head.length > left) {
        this.head = head.slice(left);
        return bytes + head.slice(0, left);
      }
      bytes += head;
      left -= head.length;
      this.head = this.rest.length === 0 ? "" : this.rest.shift()!;
    }
    return bytes;
  }

  takeAll(): ByteString {
    return this.take(this.length);
  }
}
