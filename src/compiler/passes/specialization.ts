import { ArraySend } from "../../bytecode/bytecode.ts";
import { type CallData, CallFlag, SPECIALIZED_SENDS, type SpecializedSend } from "../../bytecode/instruction.ts";
import { type Element, as } from "../list.ts";

// Specialized instructions: a `send` that has no block, or that calls a well-known method, gets one of its own.

const NOT_SIMPLE = CallFlag.ARGS_SPLAT | CallFlag.KW_SPLAT | CallFlag.ARGS_BLOCKARG;
const ARRAY_METHODS = new Map([
  ["max", ArraySend.MAX],
  ["min", ArraySend.MIN],
  ["hash", ArraySend.HASH],
]);

let specializedByName: Map<string, SpecializedSend> | undefined;

/** The call, if the element is a `send` with only plain arguments. */
export function simpleCall(element: Element | null): CallData | null {
  const send = as(element, "send");
  if (send === null || send.block !== null) return null;
  return (send.call.flags & NOT_SIMPLE) === 0 && send.call.keywords.length === 0 ? send.call : null;
}

function isSend(element: Element | null, name: string, argc: number): boolean {
  const call = simpleCall(element);
  return call?.name === name && call.argc === argc;
}

export function putsString(element: Element | null): boolean {
  if (element?.kind === "putstring" || element?.kind === "putchilledstring") return true;
  const value = as(element, "putobject")?.value;
  return typeof value === "object" && value?.kind === "string";
}

function putsVariable(element: Element | null): boolean {
  return element?.kind === "putself" || element?.kind === "getlocal" || element?.kind === "getinstancevariable";
}

/** The `include?` that takes what `argument` pushes, perhaps after calls such as `.name.to_s`. */
function includeAfter(argument: Element): Element | null {
  let element = argument.next;
  while (simpleCall(element)?.argc === 0) element = element!.next;
  return isSend(element, "include?", 1) ? element : null;
}

/** `[a, b].max` and its kin. The elements stay on the stack, beneath any arguments. */
function specializeNewArray(array: Element, count: number): void {
  const replace = (send: Element, argc: number, method: number): void => {
    send.become("opt_newarray_send", { count: count + argc, method });
    array.remove();
  };
  const next = array.next!;
  const call = simpleCall(next);
  const method = call?.argc === 0 ? ARRAY_METHODS.get(call.name) : undefined;
  if (method !== undefined) return replace(next, 0, method);
  if (putsString(next)) {
    if (isSend(next.next, "pack", 1)) return replace(next.next!, 1, ArraySend.PACK);
    const send = next.next?.kind === "getlocal" ? next.next.next : null;
    const buffered = as(send, "send");
    const isPack = buffered?.call.name === "pack" && buffered.call.argc === 2 && buffered.block === null;
    if (isPack && buffered.call.keywords.join() === "buffer" && (buffered.call.flags & NOT_SIMPLE) === 0) {
      return replace(send!, 2, ArraySend.PACK_BUFFER);
    }
  }
  const include = putsString(next) || next.kind === "putobject" || putsVariable(next) ? includeAfter(next) : null;
  if (include !== null) replace(include, 1, ArraySend.INCLUDE);
}

function specializeDupArray(array: Element): void {
  const include = putsVariable(array.next) ? includeAfter(array.next!) : null;
  if (include === null) return;
  include.become("opt_duparray_send", { values: as(array, "duparray")!.values, name: "include?", count: 1 });
  array.remove();
}

function specializeSend(element: Element): void {
  const { call, block } = as(element, "send")!;
  if (block !== null || call.flags & CallFlag.ARGS_BLOCKARG) return;
  specializedByName ??= new Map(
    Object.entries(SPECIALIZED_SENDS).map(([op, { name }]) => [name, op as SpecializedSend]),
  );
  const op = specializedByName.get(call.name);
  const fits = op !== undefined && SPECIALIZED_SENDS[op].argc === call.argc && simpleCall(element) !== null;
  element.become(fits ? op : "opt_send_without_block", { call });
}

export function specializeInstructions(head: Element): void {
  for (let element = head.next; element !== null; element = element.next) {
    if (element.kind === "send") specializeSend(element);
    else if (element.kind === "newarray") specializeNewArray(element, as(element, "newarray")!.count);
    else if (element.kind === "duparray") specializeDupArray(element);
  }
}
