import type { Signature } from "../object/signature.ts";
import type { Builder } from "./builder.ts";
import type { Arguments } from "./calls.ts";
import { newArray, newHash } from "./objects.ts";
import type { Val } from "./values.ts";

// What `bindArguments` does at run time, for calls whose arguments are known one by one. Errors are left to that.

/** A proc is not `strict` about the number of positional arguments. */
export function fits(signature: Signature, { args, keywords }: Arguments, strict: boolean): boolean {
  const { lead, optional, rest, post, takesKeywords, keywordRest, requiredKeywords } = signature;
  const hasKeywords = keywords.keys.length > 0;
  if (hasKeywords && (keywordRest === "forbidden" || signature.ruby2Keywords)) return false;
  const count = args.length + Number(hasKeywords && !takesKeywords);
  if (strict && (count < lead + post || (!rest && count > lead + optional + post))) return false;
  if (!signature.keywords.slice(0, requiredKeywords).every((key) => keywords.keys.includes(key))) return false;
  return (
    !takesKeywords || keywordRest === "collected" || keywords.keys.every((key) => signature.keywords.includes(key))
  );
}

/** The arguments must fit. `origin` is null unless the callee is inlined, so that its rest may be virtual. */
export function bind(
  b: Builder,
  signature: Signature,
  { args: given, keywords }: Arguments,
  origin: string | null,
): Val[] {
  const { lead, optional, rest, post } = signature;
  const args = given.slice();
  if (keywords.keys.length > 0 && !signature.takesKeywords) args.push(newHash(b, origin && `${origin}{}`, keywords));
  while (args.length < lead + post) args.push(b.nil);
  if (!rest) args.splice(lead + optional + post);

  const restEnd = args.length - post;
  const restStart = Math.min(lead + optional, restEnd);
  const slots = args.slice(0, restStart);
  while (slots.length < lead + optional) slots.push(b.absent);
  if (rest) {
    const extra = args.slice(restStart, restEnd);
    slots.push(signature.native ? restArray(b, extra) : newArray(b, origin && `${origin}*`, extra));
  }
  slots.push(...args.slice(restEnd));

  for (const key of signature.keywords) slots.push(keywords.values[keywords.keys.indexOf(key)] ?? b.absent);
  if (signature.keywordRest === "collected") {
    const keys = keywords.keys.filter((key) => !signature.keywords.includes(key));
    const values = keys.map((key) => keywords.values[keywords.keys.indexOf(key)]);
    slots.push(keys.length === 0 ? b.absent : newHash(b, origin && `${origin}**`, { keys, values }));
  }
  return slots;
}

/** A builtin's rest. The nil keeps V8 from storing numbers raw, and then converting the array inside the builtin. */
function restArray(b: Builder, values: readonly Val[]): Val {
  if (values.length === 0) return b.value("[]");
  const array = b.value(`[${b.boxAll(values)}, null]`);
  b.emit(`${array.js}.pop();`);
  return array;
}
