import type { ByteString } from "../../encoding/text.ts";
import type { StreamHandle } from "../bindings.ts";
import { ByteQueue } from "../descriptor/byte-queue.ts";
import { CHUNK_SIZE, READABLE } from "../descriptor/descriptor.ts";
import { StreamDescriptor } from "../descriptor/stream.ts";

/**
 * One end of a connection. While this JavaScript thread has both ends and nothing else has either, bytes pass between
 * them in memory, as they do in a pipe.
 *
 * The connection is a real one all along. Bytes stay in memory only while the kernel has none before them, and they are
 * written to it before anything else is done with either end. So a full buffer, a shutdown, a close and a reset are the
 * kernel's own.
 */
export class ShortcutStream<Handle extends StreamHandle = StreamHandle> extends StreamDescriptor<Handle> {
  private peer: ShortcutStream | null = null;
  /** What the peer has written in memory. */
  private readonly held: ByteQueue = new ByteQueue();
  /** How many bytes it has written to the kernel, and read from it. */
  private sent: number = 0;
  private received: number = 0;

  /** The two must be the ends of one connection. */
  beginShortcut(peer: ShortcutStream): void {
    this.peer = peer;
    peer.peer = this;
  }

  override get ready(): number {
    return super.ready | (this.held.length > 0 || this.hasInputInKernel ? READABLE : 0);
  }

  override get needsPolling(): boolean {
    return this.peer === null;
  }

  override get seemsEmpty(): boolean {
    return this.peer === null && super.seemsEmpty;
  }

  /** It has to be asked of the kernel. */
  override get canLend(): boolean {
    this.endShortcut();
    return super.canLend;
  }

  override read(limit: number): ByteString | null {
    if (this.held.length > 0) return this.held.take(limit);
    if (this.peer !== null && !this.readable && !this.hasInputInKernel) return null;
    const bytes = super.read(limit);
    if (bytes !== null) this.received += bytes.length;
    return bytes;
  }

  override write(bytes: ByteString): number {
    const { peer } = this;
    if (peer !== null) {
      if (this.writable && this.sent === peer.received && peer.held.length + bytes.length <= CHUNK_SIZE) {
        peer.held.push(bytes);
        if (bytes.length > 0) peer.notify(READABLE);
        return bytes.length;
      }
      this.spill(peer);
    }
    const count = super.write(bytes);
    this.sent += count;
    return count;
  }

  override share(): number {
    this.endShortcut();
    return super.share();
  }

  protected override dispose(): void {
    this.endShortcut();
    super.dispose();
  }

  protected endShortcut(): void {
    const { peer } = this;
    if (peer === null) return;
    this.spill(peer);
    peer.spill(this);
    this.readable ||= this.hasInputInKernel;
    peer.readable ||= peer.hasInputInKernel;
    this.peer = peer.peer = null;
  }

  private get hasInputInKernel(): boolean {
    return this.peer !== null && this.peer.sent !== this.received;
  }

  private spill(reader: ShortcutStream): void {
    if (reader.held.length > 0) this.sent += this.handOver(reader.held.takeAll());
  }
}
