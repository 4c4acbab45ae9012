const serials = new WeakMap<object, number>();
let nextSerial = 0;

/** A number that stands for an object in a key. It is apart from object ids, which a program can see. */
export function serialOf(object: object): number {
  if (!serials.has(object)) serials.set(object, nextSerial++);
  return serials.get(object)!;
}
