import { type Account, MAX_ACCOUNTS, type ThreadTrack } from "./account.ts";

/**
 * Charges stalls to whoever runs meanwhile. It works a slice at a time, and a slice ends when its holder stops or is
 * sampled, so a switch costs one addition for each account that is waiting, however many threads those have.
 */
export class Blame {
  holder: ThreadTrack | null = null;
  sliceStart: number = 0;
  /** How long at least one thread has been stalled. */
  contended: number = 0;
  private contendedSince: number = 0;
  private readonly waiting: Account[] = [];

  /** The stall may have begun earlier in the holder's turn. */
  beginStall(account: Account, since: number): void {
    if (this.holder !== null) account.lateness += since - this.sliceStart;
    if (account.waiting++ > 0) return;
    if (this.waiting.length === 0) this.contendedSince = Math.max(since, this.contendedSince);
    account.position = this.waiting.push(account) - 1;
  }

  /** Only between slices. */
  endStall(account: Account, now: number): void {
    if (--account.waiting > 0) return;
    const last = this.waiting.pop()!;
    if (last !== account) this.waiting[(last.position = account.position)] = last;
    if (this.waiting.length > 0) return;
    this.contended += now - this.contendedSince;
    this.contendedSince = now;
  }

  endSlice(holder: ThreadTrack, now: number): void {
    const { waiting } = this;
    const elapsed = now - this.sliceStart;
    this.sliceStart = now;
    holder.unsampledRunning += elapsed;
    if (waiting.length === 0) return;
    const row = (holder.account.blame ??= new Float64Array(MAX_ACCOUNTS));
    let total = 0;
    for (let index = 0; index < waiting.length; index++) {
      const account = waiting[index];
      const owed = account.waiting * elapsed - account.lateness;
      account.lateness = 0;
      row[account.index] += owed;
      total += owed;
    }
    holder.unsampledBlame += total;
  }
}
