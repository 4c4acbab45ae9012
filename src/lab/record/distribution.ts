import type { Histogram } from "../format/part.ts";

const MAX_EXACT = 256;
/** A bucket is a 32-bit float's exponent and five bits of its mantissa, so it is at most 3% wide. */
const SHIFT = 18;
/** From 2 ** -14 to 2 ** 26 milliseconds. */
const FIRST_BUCKET = (127 - 14) << 5;
const BUCKETS = 40 << 5;

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/** Durations in constant space: the first few as they are, and the rest counted in buckets. */
export class Distribution {
  private readonly exact: number[] = [];
  private buckets: Float64Array | null = null;
  private highest: number = 0;

  add(milliseconds: number): void {
    if (this.buckets === null) {
      if (this.exact.push(milliseconds) === MAX_EXACT) this.buckets = new Float64Array(BUCKETS);
      return;
    }
    if (milliseconds > this.highest) this.highest = milliseconds;
    float[0] = milliseconds;
    this.buckets[Math.min(Math.max((bits[0] >> SHIFT) - FIRST_BUCKET, 0), BUCKETS - 1)]++;
  }

  histogram(): Histogram {
    const histogram: Histogram = this.exact.map((value) => [value, 1]);
    const exactCount = histogram.length;
    this.buckets?.forEach((count, bucket) => {
      if (count === 0) return;
      bits[0] = ((bucket + FIRST_BUCKET) << SHIFT) | (1 << (SHIFT - 1));
      histogram.push([float[0], count]);
    });
    if (histogram.length > exactCount) {
      // The longest is known exactly.
      const last = histogram[histogram.length - 1];
      last[0] = Math.min(last[0], this.highest);
      last[1]--;
      histogram.push([this.highest, 1]);
    }
    return histogram;
  }
}
