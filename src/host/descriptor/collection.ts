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

/** Most owners close soon, and one that has been registered lives until a full collection. So the latest wait here. */
const recent: { readonly owner: object; readonly descriptor: Descriptor }[] = [];
const MAX_RECENT = 32;
let isDue = false;

/** It is called when the event loop next turns, and before a collection that the program asks for. */
export function registerOwners(): void {
  isDue = false;
  for (const { owner, descriptor } of recent.splice(0)) {
    (registry ??= new FinalizationRegistry(releaseQuietly)).register(owner, descriptor, owner);
  }
}

/** Releases the descriptor if its owner becomes garbage. */
export function closeWhenCollected(owner: object, descriptor: Descriptor): void {
  if (recent.push({ owner, descriptor }) > MAX_RECENT) return registerOwners();
  if (!isDue) queueMicrotask(registerOwners);
  isDue = true;
}

export function keepWhenCollected(owner: object): void {
  for (let index = recent.length - 1; index >= 0; index--) {
    if (recent[index].owner !== owner) continue;
    recent[index] = recent[recent.length - 1];
    recent.pop();
  }
  registry?.unregister(owner);
}
