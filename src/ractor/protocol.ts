import type { Parcel } from "./transfer/parcel.ts";

/** What one node tells another. Each comes with some numbers and a parcel. */
export const enum Signal {
  /** A group's id, and whether the receiver keeps it until it is released or only for the next signal. */
  Group,
  /** The ids of groups that the sender will send again if it needs them. */
  Release,
  /** The owner's serial and the port's. The parcel is the message. */
  Message,
  /** A `Birth`. The parcel is an Array: a name, the block if it has no code, inherited settings, and arguments. */
  Spawn,
  /** A Ractor's serial, its Ending, whether others may know of it, and whether it was brief. The parcel is its result. */
  Ended,
  /** A Ractor's serial and whether it is an orphan, to its home: pass on how it ends. */
  Watch,
  /** A Ractor's serial, to its home: its value has been taken. */
  Taken,
  /** A request's number. The parcel has a service's name and its arguments. */
  Request,
  /** That number, and whether the parcel is an exception. */
  Reply,
  /** The number of a worker that has died. The parcel says why. */
  Lost,
  /** To a worker: list your Ractors. */
  Census,
  /** The parcel has their descriptions. */
  Roster,
  /** To a worker: the program is ending, so kill your Ractors. */
  Close,
  /** They have all ended. */
  Closed,
  /** A worker has started. */
  Ready,
  /** To a worker: start a recording. The parcel has its settings as JSON. */
  Record,
  /** To a worker: end the recording whose number is in the parcel. */
  Collect,
  /** The answer, with that number. The parcel is the worker's part as JSON. */
  Recorded,
}

/** A handler runs no Ruby. */
export type Handler = (sender: number, args: readonly number[], parcel: Parcel) => void;

export const handlers: Handler[] = [];
