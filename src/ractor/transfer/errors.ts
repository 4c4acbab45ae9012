import { allocate } from "../../object/allocation.ts";
import { realClassOf } from "../../object/class-of.ts";
import { RException } from "../../object/exception.ts";
import { RString } from "../../object/string.ts";
import { packResult } from "./pack.ts";
import type { Parcel } from "./parcel.ts";

/** An exception always crosses. If it holds something that cannot, only its class, message and backtrace do. */
export function packError(error: RException): Parcel {
  try {
    return packResult(error);
  } catch (refusal) {
    if (!(refusal instanceof RException)) throw refusal;
    const bare = allocate(realClassOf(error)) as RException;
    bare.message = error.message instanceof RString ? error.message.copy() : null;
    bare.trace = error.trace;
    bare.cause = null;
    return packResult(bare);
  }
}
