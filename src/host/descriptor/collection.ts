import { errorCode } from "../errors.ts";
import type { Descriptor } from "./descriptor.ts";

let registry: FinalizationRegistry<Descriptor> | undefined;

function releaseQuietly(descriptor: Descriptor): void {
  try {
    descriptor.release();
  } catch (thrown) {
    if (errorCode(thrown) === null) throw thrown;
  }
}

/** Releases the descriptor if its owner becomes garbage. */
export function closeWhenCollected(owner: object, descriptor: Descriptor): void {
  (registry ??= new FinalizationRegistry(releaseQuietly)).register(owner, descriptor, owner);
}

export function keepWhenCollected(owner: object): void {
  registry?.unregister(owner);
}
