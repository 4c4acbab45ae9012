// The entry of a bundle of its own, which is read only when bytecode is listed, stored or assembled.

export { InvalidBytecode } from "../link/error.ts";
export { DamagedBinary, fromBinary, splitBinary, toBinary } from "./binary.ts";
export { assemble } from "./listing/assemble.ts";
export { ListingError } from "./listing/cursor.ts";
export { disassemble } from "./listing/disassemble.ts";
export { EVENTS, OPERANDS } from "./operands.ts";
export { baseLabelOf, labelOf, placeOf } from "./place.ts";
export { toArray } from "./to-array.ts";
