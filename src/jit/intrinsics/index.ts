import type { MethodBody } from "../../object/method-entry.ts";
import { labelOf } from "../../vm/backtrace.ts";
import { codeOf } from "../../vm/method-bodies.ts";
import { NativeMethod } from "../../vm/native-method.ts";
import { arrayIntrinsics } from "./array.ts";
import { directCall } from "./direct.ts";
import { enumeratorIntrinsics } from "./enumerator.ts";
import { forwardingIntrinsics } from "./forwarding.ts";
import { hashIntrinsics } from "./hash.ts";
import type { Intrinsic, Intrinsics } from "./intrinsic.ts";
import { iterationIntrinsics } from "./iteration.ts";
import { kernelIntrinsics } from "./kernel.ts";
import { formulaCall, numericIntrinsics } from "./numeric.ts";
import { objectIntrinsics } from "./object.ts";
import { rangeIntrinsics } from "./range.ts";
import { reflectionIntrinsics } from "./reflection.ts";
import { randomIntrinsics } from "./random.ts";
import { stringIntrinsics } from "./string.ts";
import { structIntrinsics } from "./struct.ts";

let table: Intrinsics | undefined;

/** `body` is a builtin's. */
export function intrinsicFor(body: MethodBody): Intrinsic | undefined {
  if (body instanceof NativeMethod && body.options !== undefined)
    return body.options.formula === undefined ? directCall(body) : formulaCall(body.options.formula);
  table ??= {
    ...numericIntrinsics(),
    ...arrayIntrinsics(),
    ...hashIntrinsics(),
    ...iterationIntrinsics(),
    ...enumeratorIntrinsics(),
    ...stringIntrinsics(),
    ...objectIntrinsics(),
    ...kernelIntrinsics(),
    ...rangeIntrinsics(),
    ...reflectionIntrinsics(),
    ...structIntrinsics(),
    ...randomIntrinsics(),
    ...forwardingIntrinsics(),
  };
  return table[labelOf(body instanceof NativeMethod ? body : codeOf(body)!)];
}
