import { RBasic } from "../../object/basic.ts";
import { instanceShapeOf } from "../../object/allocation.ts";
import type { RString } from "../../object/string.ts";
import { classNamed } from "../../object/world.ts";
import { core } from "../../vm/library.ts";

export const FLAGS = { EXTERNAL: 1, INTERNAL: 2, MAPPED: 4, SHARED: 8, LOCKED: 32, PRIVATE: 64, READONLY: 128 };

export class RIOBuffer extends RBasic {
  /** Null in a null buffer. */
  memory: Buffer | null = null;
  flags: number = 0;
  /** What a slice was cut from, with the memory that it had then. */
  source: { readonly buffer: RIOBuffer; readonly memory: Buffer | null } | null = null;
  /** The String that it shows. */
  string: RString | null = null;
  /** Copies changes to the String or file that the memory stands for. */
  writeBack: ((start: number, bytes: Buffer) => void) | null = null;

  free(): void {
    this.memory = this.source = this.string = this.writeBack = null;
    this.flags = 0;
  }
}

export const ioBuffer = core.class<RIOBuffer>("IO::Buffer", {
  includes: ["Comparable"],
  allocate: (shape) => new RIOBuffer(shape),
});

/** A buffer over the caller's memory, for a fiber scheduler's hook. */
export function lendBuffer(memory: Buffer, readOnly: boolean): RIOBuffer {
  const buffer = new RIOBuffer(instanceShapeOf(classNamed("IO::Buffer")));
  buffer.memory = memory;
  buffer.flags = FLAGS.LOCKED | (readOnly ? FLAGS.READONLY : 0);
  return buffer;
}
