import type { ByteString } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { serialOf } from "../../object/describe.ts";
import { argumentError } from "../../object/errors.ts";
import { getInstanceVariable, setInstanceVariable } from "../../object/instance-variables.ts";
import type { RString } from "../../object/string.ts";
import { packInteger, unpackInteger } from "./numbers.ts";
import type { NumberLayout } from "./template.ts";

// The `p` and `P` directives. There are no addresses here, so a pointer is the serial number of a String, and
// the packed String keeps the ones that it points to, as it does in CRuby.

export const POINTER: NumberLayout = { kind: "unsigned", size: 8, littleEndian: true };

const POINTEES = "%pointees";

export function packPointer(pointee: RString | null, pointees: RString[]): ByteString {
  if (pointee !== null) pointees.push(pointee);
  return packInteger(pointee === null ? 0 : serialOf(pointee), POINTER);
}

export function withPointees(packed: RString, pointees: RString[]): RString {
  if (pointees.length > 0) setInstanceVariable(packed, POINTEES, new RArray(pointees));
  return packed;
}

export function followPointer(packed: RString, pointer: ByteString): RString | null {
  const serial = unpackInteger(pointer, 0, POINTER);
  if (serial === 0) return null;
  const pointees = getInstanceVariable(packed, POINTEES);
  if (!(pointees instanceof RArray)) throw argumentError("no associated pointer");
  const pointee = (pointees.elements as RString[]).find((string) => serialOf(string) === serial);
  if (pointee === undefined) throw argumentError("non associated pointer");
  return pointee;
}
