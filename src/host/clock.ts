/** Where the scheduler gets the time. Exploration swaps in a virtual one. */
export interface Clock {
  /** Milliseconds since some fixed moment. */
  now(): number;
}

// The global `process` is a getter, which would be called at each reading.
const { hrtime } = process;

// The global `performance` loads a dozen of Node's modules on first use, which start-up cannot afford.
export const monotonicClock: Clock = {
  now(): number {
    const time = hrtime();
    return time[0] * 1e3 + time[1] / 1e6;
  },
};
