import { type ByteString, decodeUtf8, encodeUtf8 } from "../encoding/text.ts";

/** Node keeps the environment as text, so the values that are not UTF-8 are kept here as well. */
const undecodable = new Map<ByteString, ByteString>();

/** Null until it is known whether another thread can change the environment. */
let isShared: boolean | null = null;
/** Reading a variable takes longer than most of what is done with a Time. Null if it has to be read. */
let knownZone: string | undefined | null = null;

/** Call before starting a worker with this thread's environment. */
export function noteSharedEnvironment(): void {
  isShared = true;
  knownZone = null;
}

/** `TZ` */
export function zoneSetting(): string | undefined {
  if (knownZone !== null) return knownZone;
  isShared ??= !process.getBuiltinModule("node:worker_threads").isMainThread;
  return isShared ? process.env.TZ : (knownZone = process.env.TZ);
}

export function getVariable(name: ByteString): ByteString | undefined {
  const text: unknown = process.env[decodeUtf8(name)];
  // A name such as `constructor` finds what every object inherits.
  return typeof text === "string" ? (undecodable.get(name) ?? encodeUtf8(text)) : undefined;
}

export function setVariable(name: ByteString, value: ByteString | undefined): void {
  undecodable.delete(name);
  knownZone = null;
  if (value === undefined) {
    delete process.env[decodeUtf8(name)];
    return;
  }
  const text = decodeUtf8(value);
  process.env[decodeUtf8(name)] = text;
  if (encodeUtf8(text) !== value) undecodable.set(name, value);
}

export function variableNames(): ByteString[] {
  return Object.keys(process.env).map(encodeUtf8);
}
