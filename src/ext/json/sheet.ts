// Documents are read and written a part at a time in one buffer. V8 builds the address and the length of a constant
// buffer into its code, and a part stays in the processor's cache whatever the size of the document.

export const SHEET_SIZE = 0xa000;

/** Words are read and written whole, so they may reach this far beyond the bytes that count. */
const OVERHANG = 16;

export const sheet: Buffer = Buffer.allocUnsafeSlow(SHEET_SIZE + OVERHANG);
export const sheetWords: DataView = new DataView(sheet.buffer);

let turn = 0;

/** Whoever lets Ruby code run can tell from the result whether the sheet still holds its bytes. */
export function takeSheet(): number {
  return (turn = (turn + 1) & 0x3fffffff);
}

export function holdsSheet(taken: number): boolean {
  return taken === turn;
}
