import {
  type Bytecode,
  type Constant,
  type YarvInstruction,
  childOf,
  firstKeywordIndex,
  isForwarder,
  keywordBitsIndex,
  parameterSize,
} from "../bytecode.ts";
import type { CallData, DefinedKind } from "../instruction.ts";
import type { Literal } from "../literal.ts";
import { fallsThrough, stackEffect } from "../stack-effect.ts";
import { CacheNumbers } from "./caches.ts";
import { bodyOfRow, hasAmbiguousParameter, slotNumber } from "./listing/disassemble.ts";
import {
  DEFINED_KINDS,
  EVENTS,
  OPERANDS,
  type Operand,
  TYPE_CODES,
  callFlagsOf,
  fieldOf,
  levelOf,
  nameOf,
  offsetsOf,
  partsOf,
} from "./operands.ts";
import { type Place, labelOf, outerPlace, placeOf } from "./place.ts";

/** Plain Ruby data: a constant, a String, an Array, or a Hash with Symbols for keys. */
export type Datum = Constant | string | readonly Datum[] | ReadonlyMap<string, Datum>;

function symbol(name: string): Literal {
  return { kind: "symbol", name };
}

/** Leaves out what is undefined. */
function record(fields: Record<string, Datum | undefined>): Datum {
  return new Map(Object.entries(fields).filter((entry): entry is [string, Datum] => entry[1] !== undefined));
}

function deepestStack({ instructions, optionalEntries, catchTable }: Bytecode): number {
  const depths = new Map<number, number>([0, ...optionalEntries].map((entry) => [entry, 0]));
  for (const { kind, target, depth } of catchTable) if (kind === "rescue") depths.set(target, depth + 1);
  let deepest = 0;
  for (const [index, before] of depths) {
    const instruction = instructions[index];
    const { pops, pushes } = stackEffect(instruction);
    const after = before - pops + pushes;
    deepest = Math.max(deepest, after);
    for (const next of [
      ...("target" in instruction ? [instruction.target] : []),
      ...(fallsThrough(instruction) ? [index + 1] : []),
    ]) {
      if (next < instructions.length && !depths.has(next)) depths.set(next, after);
    }
  }
  return deepest;
}

class Description {
  private readonly bytecode: Bytecode;
  private readonly place: Place;
  private readonly offsets: readonly number[];
  private readonly caches: CacheNumbers;
  private readonly labelled: Set<number> = new Set();

  constructor(bytecode: Bytecode, outer: Place | null) {
    this.bytecode = bytecode;
    this.place = placeOf(bytecode, outer);
    this.offsets = offsetsOf(bytecode.instructions);
    this.caches = new CacheNumbers(bytecode.instructions);
  }

  whole(): Datum {
    const { bytecode } = this;
    const { kind, path, realPath, line, span, locals, parameters } = bytecode;
    const sizes = {
      arg_size: isForwarder(bytecode) ? 1 : parameterSize(parameters),
      local_size: locals.length,
      stack_max: deepestStack(bytecode),
    };
    const [shape, catchTable] = [this.parameters(), this.catchTable()];
    return [
      "YARVInstructionSequence/SimpleDataFormat",
      4,
      0,
      1,
      record({ ...sizes, code_location: span, parser: symbol("prism") }),
      labelOf(this.place),
      path,
      realPath ?? path,
      line,
      symbol(kind === "guard" ? "rescue" : kind),
      locals.map((name, index) => (name.startsWith("%") ? locals.length - index + 1 : symbol(name))),
      shape,
      catchTable,
      this.body(),
    ];
  }

  private label(index: number): Literal {
    this.labelled.add(index);
    return symbol(`label_${this.offsets[index]}`);
  }

  private child(body: Bytecode | null): Datum {
    return body && new Description(body, this.place).whole();
  }

  private parameters(): Datum {
    const { parameters, optionalEntries, keywordDefaults, passesBlockOn } = this.bytecode;
    const { lead, optional, rest, post, keywords, requiredKeywords, block } = parameters;
    const collects = parameters.keywordRest === "collected";
    const last = parameterSize(parameters) - 1;
    const keyword = keywords.map((name, index): Datum => {
      const constant = keywordDefaults.find(([number]) => number === index - requiredKeywords);
      return index < requiredKeywords ? symbol(name) : constant ? [symbol(name), constant[1]] : [symbol(name)];
    });
    return record({
      opt: optional > 0 ? optionalEntries.map((entry) => this.label(entry)) : undefined,
      lead_num: lead || undefined,
      post_num: post || undefined,
      post_start: post > 0 ? firstKeywordIndex(parameters) - post : undefined,
      rest_start: rest ? lead + optional : undefined,
      block_start: block ? last : undefined,
      kwbits: keywords.length > 0 ? keywordBitsIndex(parameters) : undefined,
      keyword: keywords.length > 0 ? keyword : undefined,
      kwrest: collects ? last - Number(block) : undefined,
      ambiguous_param0: hasAmbiguousParameter(this.bytecode) || undefined,
      use_block: passesBlockOn || block || isForwarder(this.bytecode) || undefined,
    });
  }

  private catchTable(): Datum {
    return this.bytecode.catchTable.map((row) => [
      symbol(row.kind === "block" ? "break" : row.kind),
      this.child(bodyOfRow(this.bytecode, row)),
      ...[row.start, row.end, row.target].map((index) => this.label(index)),
      row.depth,
    ]);
  }

  private body(): Datum {
    const { instructions } = this.bytecode;
    const described = instructions.map((instruction) => [
      symbol(nameOf(instruction)),
      ...partsOf(instruction).flatMap((part) => OPERANDS.get(part.op)!.map((operand) => this.operand(part, operand))),
    ]);
    return instructions.flatMap(({ line, events = 0 }, index): Datum[] => [
      ...(this.labelled.has(index) ? [this.label(index)] : []),
      ...(line === 0 || line === instructions[index - 1]?.line ? [] : [line]),
      ...EVENTS.filter(([, , bit]) => events & bit).map(([, name]) => symbol(`RUBY_EVENT_${name.toUpperCase()}`)),
      described[index],
    ]);
  }

  private call(instruction: YarvInstruction, call: CallData): Datum {
    const flags = callFlagsOf(instruction.op, call, childOf(instruction) !== null);
    return record({
      mid: call.name === "" ? null : symbol(call.name),
      flag: flags.reduce((all, [, bit]) => all | bit, 0),
      kw_arg: call.keywords.length > 0 ? call.keywords.map(symbol) : undefined,
      orig_argc: call.argc - call.keywords.length,
    });
  }

  private operand(instruction: YarvInstruction, [kind, field]: Operand): Datum {
    const value = fieldOf(instruction, field);
    switch (kind) {
      case "name":
      case "definedName":
        return value === "" ? false : symbol(value as string);
      case "local":
        return slotNumber(outerPlace(this.place, levelOf(instruction)) ?? { locals: [] }, value as number);
      case "offset":
        return this.label(value as number);
      case "call":
        return this.call(instruction, value as CallData);
      case "equalsCall":
        return this.call(instruction, { name: "==", argc: 1, flags: 0, keywords: [] });
      case "body":
      case "block":
        return this.child(value as Bytecode | null);
      case "pairs":
        return { kind: "hash", pairs: value as Literal[] };
      case "path":
        return (value as string[]).map(symbol);
      case "cases":
        return (value as [Literal, number][]).flatMap(([key, target]) => [key, this.label(target)]);
      case "type":
        return TYPE_CODES[value as string]!;
      case "definedKind":
        return DEFINED_KINDS[value as DefinedKind][1];
      case "keywordBits":
        return slotNumber(this.bytecode, keywordBitsIndex(this.bytecode.parameters));
      default:
        return field === undefined ? this.caches.of(instruction) : (value as Datum);
    }
  }
}

/** What `InstructionSequence#to_a` gives. */
export function toArray(bytecode: Bytecode, outer: Place | null): Datum {
  return new Description(bytecode, outer).whole();
}
