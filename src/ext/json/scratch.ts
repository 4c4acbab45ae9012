const SMALLEST = 16 * 1024;
const LARGEST_KEPT = 1024 * 1024;
/** Words are read and written whole, so they may reach this far beyond the bytes that count. */
const OVERHANG = 8;

/** Room for a document, to be read and written a byte or a word at a time. */
export class Sheet {
  readonly data: Buffer;
  readonly view: DataView;
  readonly capacity: number;

  constructor(capacity: number) {
    this.data = Buffer.allocUnsafeSlow(capacity + OVERHANG);
    this.view = new DataView(this.data.buffer);
    this.capacity = capacity | 0;
  }
}

/** Allocating a buffer costs more than handling a small document, so the last one is used again. */
let spare: Sheet | null = null;
/** A large one lasts only until the next full collection. */
let largeSpare: WeakRef<Sheet> | null = null;

export function borrowSheet(size: number): Sheet {
  const sheet = spare;
  if (sheet !== null && sheet.capacity >= size) {
    spare = null;
    return sheet;
  }
  const large = largeSpare?.deref();
  if (large === undefined || large.capacity < size) return new Sheet(Math.max(size, SMALLEST));
  largeSpare = null;
  return large;
}

export function returnSheet(sheet: Sheet): void {
  if (sheet.capacity <= LARGEST_KEPT) spare = sheet;
  else largeSpare = new WeakRef(sheet);
}
