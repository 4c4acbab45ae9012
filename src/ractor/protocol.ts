import type { Parcel } from "./transfer/parcel.ts";

/** What one node tells another. Each comes with some numbers and a parcel. */
export const enum Signal {
  /** A group's id, and whether the receiver keeps it until it is released or only for the next signal. */
  Group,
  /** The ids of groups that the sender will send again if it needs them. */
  Release,
  /** The owner's serial and the port's. The parcel is the message. */
  Message,
  /**
   * A Ractor's serial and number, its block's Code and Scope, whether that is a lambda, and
   * `Thread.report_on_exception`. The parcel has its name and arguments.
   */
  Spawn,
  /** A Ractor's serial, its Ending, and whether other Ractors may know of it. The parcel is its value or exception. */
  Ended,
  /** A Ractor's serial, to its home: pass on how it ends. */
  Watch,
  /** A request's number. The parcel has a service's name and its arguments. */
  Request,
  /** That number, and whether the parcel is an exception. */
  Reply,
  /** The number of a worker that has died. The parcel says why. */
  Lost,
  /** A worker has started. */
  Ready,
  /** To a worker: start a recording. The parcel has its settings as JSON. */
  Record,
  /** To a worker: end the recording whose number is in the parcel. */
  Collect,
  /** The answer, with that number. The parcel is the worker's part as JSON. */
  Recorded,
}

/** `words[FIRST_ARGUMENT]` onwards are the numbers that came with the signal. A handler runs no Ruby. */
export type Handler = (sender: number, words: readonly number[], parcel: Parcel) => void;

/** A packet's words are the signal, the counts of arguments and links, those arguments and links, and the parcel. */
export const FIRST_ARGUMENT = 3;

export const handlers: Handler[] = [];
