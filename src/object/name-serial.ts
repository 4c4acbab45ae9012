/** Above every serial number that a worker gives out, and low enough for `object_id` to stay a safe integer. */
const FIRST_NAME_SERIAL = 2 ** 49;

export function nameCode(name: string, seed: number = 0x811c9dc5): number {
  let code = seed | 0;
  for (let index = 0; index < name.length; index++) {
    code = Math.imul(code ^ name.charCodeAt(index), 0x9e3779b1);
    code ^= code >>> 15;
  }
  return code;
}

/** The serial number of something that each worker makes for itself, such as a Symbol: 48 bits of its name's hash. */
export function nameSerial(name: string): number {
  return FIRST_NAME_SERIAL + (nameCode(name, 1) >>> 16) * 2 ** 32 + (nameCode(name) >>> 0);
}
