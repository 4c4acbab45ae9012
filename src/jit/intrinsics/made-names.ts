import { lookup } from "../../object/method-lookup.ts";
import type { MethodBody } from "../../object/method-entry.ts";
import { concatStrings } from "../../object/string-joining.ts";
import type { RString } from "../../object/string.ts";
import { type RSymbol, symbol } from "../../object/symbol.ts";
import { classes, shapes } from "../../object/world.ts";
import { NativeMethod } from "../../vm/native-method.ts";
import type { Builder } from "../builder.ts";
import { guardTags } from "../guards.ts";
import { Tag, tagged } from "../types.ts";
import { Constant, MadeName, SymbolText, type Val } from "../values.ts";
import { isUsedAs } from "./string-literals.ts";

// A name made from a Symbol, as in `send("#{name}=", value)`. Each place remembers the Symbol that it makes of each
// other, and so builds and hashes no String.

const TAKES_NAME =
  /^(BasicObject#__send__|Kernel#(send|public_send|respond_to\?|method|instance_variable_(get|set|defined\?)))$/;

export function takesName(body: MethodBody | undefined, position: number): boolean {
  return position === 1 && body instanceof NativeMethod && TAKES_NAME.test(body.label);
}

const ASCII = /^[\0-\x7f]*$/;

class NameMaker {
  private readonly prefix: string;
  private readonly suffix: string;
  private readonly made: Map<RSymbol, RSymbol> = new Map();

  constructor(prefix: string, suffix: string) {
    this.prefix = prefix;
    this.suffix = suffix;
  }

  /** Undefined where encodings would matter. */
  from(stem: RSymbol): RSymbol | undefined {
    return this.made.get(stem) ?? this.make(stem);
  }

  private make(stem: RSymbol): RSymbol | undefined {
    if (!ASCII.test(stem.name)) return undefined;
    const name = symbol(this.prefix + stem.name + this.suffix);
    this.made.set(stem, name);
    return name;
  }
}

/** `objtostring` at a place that has seen only Symbols. */
export function symbolText(b: Builder, value: Val): Val | undefined {
  const { targets } = b.op.site!;
  if (b.cautious || targets.length !== 1 || targets[0].shape !== shapes.symbol) return undefined;
  const conversion = lookup(classes.Symbol, "to_s");
  const body = b.op.site!.targetFor(shapes.symbol).method?.body;
  if (!(body instanceof NativeMethod) || body.label !== "Symbol#to_s") return undefined;
  b.assume(conversion);
  guardTags(b, value, Tag.Symbol);
  return new SymbolText(`${b.ref(body.body)}(${b.box(value)})`, b.box(value));
}

function literalText(parts: readonly Val[]): string | null {
  const literals = parts.map((part) => (part instanceof Constant ? (part.value as RString) : null));
  return literals.every((literal) => literal?.isAscii) ? literals.map((literal) => literal!.bytes).join("") : null;
}

/** `concatstrings` of one Symbol and literals, on its way to something that wants only the name. */
export function madeName(b: Builder, parts: readonly Val[]): Val | undefined {
  const at = parts.findIndex((part) => part instanceof SymbolText);
  if (at < 0 || b.cautious) return undefined;
  const [prefix, suffix] = [literalText(parts.slice(0, at)), literalText(parts.slice(at + 1))];
  const isInterned = b.activation.code.ops[b.frame.pc + 1].instruction.op === "intern";
  if (prefix === null || suffix === null || !(isInterned || isUsedAs(b, takesName))) return undefined;
  const maker = b.ref(new NameMaker(prefix, suffix));
  const name = b.value(`${maker}.from(${(parts[at] as SymbolText).symbol})`, tagged(Tag.Symbol));
  b.guard(`${name.js} !== undefined`, "a name that is not ASCII");
  return new MadeName(`${b.ref(concatStrings)}([${b.boxAll(parts)}])`, name);
}
