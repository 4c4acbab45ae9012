import { type Bytecode, type YarvInstruction, childrenOf } from "../../bytecode.ts";
import type { CallData } from "../../instruction.ts";
import type { Parameters } from "../../sequence.ts";
import { ListingError } from "./cursor.ts";
import { UNNAMED_KEYWORD } from "./instruction.ts";

// CRuby's `--dump=insns` leaves three things out: the names of a call's keywords, a keyword's default if that is a
// constant, and `**nil`. They are looked up in the source file that the listing names. Nothing else is taken from there.

/** Compiles the file of that name, or gives null. */
export type SourceCompiler = (path: string) => Bytecode | null;

type Heading = Pick<Bytecode, "kind" | "path" | "span">;

function keyOf({ kind, span }: Heading): string {
  return `${kind} ${span.join()}`;
}

function indexBodies(bytecode: Bytecode, bodies: Map<string, Bytecode>): Map<string, Bytecode> {
  bodies.set(keyOf(bytecode), bytecode);
  for (const child of childrenOf(bytecode)) indexBodies(child, bodies);
  return bodies;
}

function keywordCalls(instructions: readonly YarvInstruction[]): CallData[] {
  return instructions.flatMap((each) => ("call" in each && each.call.keywords.length > 0 ? [each.call] : []));
}

export class Omissions {
  private readonly compile: SourceCompiler;
  private bodies: Map<string, Bytecode> | undefined;

  constructor(compile: SourceCompiler) {
    this.compile = compile;
  }

  /** `lines` has each instruction's line in the listing. */
  nameKeywords(heading: Heading, instructions: YarvInstruction[], lines: readonly number[]): void {
    let originals: CallData[] | undefined;
    let ordinal = -1;
    instructions.forEach((instruction, index) => {
      if (!("call" in instruction) || instruction.call.keywords.length === 0) return;
      const { call } = instruction;
      ordinal++;
      if (!call.keywords.some((keyword) => UNNAMED_KEYWORD.test(keyword))) return;
      const following = instructions[index + 1];
      const reportsMissingKey = following && "call" in following && following.call.name === "core#raise";
      const original = reportsMissingKey
        ? { ...call, keywords: ["matchee", "key"] }
        : (originals ??= keywordCalls(this.original(heading)?.instructions ?? []))[ordinal];
      if (original?.name !== call.name || original.keywords.length !== call.keywords.length) {
        throw new ListingError(lines[index], this.complaint(heading, "the names of these keywords", "kw:[name,other]"));
      }
      instructions[index] = { ...instruction, call: { ...call, keywords: original.keywords } };
    });
  }

  /** Gives the defaults of the optional keywords that have neither code nor a written default. */
  missingDefaults(bytecode: Bytecode, line: number): Bytecode["keywordDefaults"] {
    const { parameters, keywordDefaults, instructions } = bytecode;
    const known = new Set(keywordDefaults.map(([keyword]) => keyword));
    for (const instruction of instructions) if (instruction.op === "checkkeyword") known.add(instruction.keyword);
    return parameters.keywords.slice(parameters.requiredKeywords).flatMap((name, keyword) => {
      if (known.has(keyword)) return [];
      const original = this.original(bytecode);
      const isSame = original?.parameters.keywords.join() === parameters.keywords.join();
      const found = isSame ? original.keywordDefaults.find(([number]) => number === keyword) : undefined;
      if (found !== undefined) return [found];
      throw new ListingError(
        line,
        this.complaint(bytecode, `the default of ${name}:`, `a line keyword defaults {${name}: 1}`),
      );
    });
  }

  completeParameters(heading: Heading, parameters: Parameters): Parameters {
    const mayForbid = (heading.kind === "method" || heading.kind === "block") && parameters.keywordRest === "none";
    const forbids = mayForbid && this.original(heading)?.parameters.keywordRest === "forbidden";
    return forbids ? { ...parameters, keywordRest: "forbidden" } : parameters;
  }

  private original(heading: Heading): Bytecode | undefined {
    if (this.bodies === undefined) {
      const program = this.compile(heading.path);
      this.bodies = program === null ? new Map() : indexBodies(program, new Map());
    }
    return this.bodies.get(keyOf(heading));
  }

  private complaint({ path }: Heading, missing: string, example: string): string {
    const source = this.bodies!.size === 0 ? "cannot be read" : "has changed";
    return `the listing leaves out ${missing} and ${path} ${source}; write that in, as in ${example}`;
  }
}
