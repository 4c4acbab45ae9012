import type { RBasic } from "./basic.ts";
import type { RModule } from "./module.ts";
import type { Result } from "./result.ts";
import type { Signature } from "./signature.ts";
import type { Value } from "./value.ts";

export type Visibility = "public" | "private" | "protected";

export type Argument = Value | Value[] | undefined;

/**
 * The one calling convention. `block` is a Proc, `depth` weighs the JavaScript stack in use, and the
 * arguments are laid out as the Signature says. A block's body takes its own closure in place of `self`.
 */
export type Entry = (self: Value, block: RBasic | null, depth: number, ...slots: Argument[]) => Result;

/** What a method runs. The VM has one class for each kind. */
export interface MethodBody {
  readonly signature: Signature;
  readonly entry: Entry;
  /** Whether it reads or sets its caller's `$~` or `$_`. */
  readonly usesCell: boolean;
  /** The same body with `super` searching on from that occurrence of `owner` among the ancestors. */
  rebound(owner: RModule, occurrence: number): MethodBody;
  /** The instance variables that it assigns, from which a class guesses its objects' size. */
  assignedVariables(): readonly string[];
}

/** A method as lookup finds it. An alias shares its original's body and keeps its `originalName`. */
export interface MethodEntry {
  readonly name: string;
  readonly originalName: string;
  readonly owner: RModule;
  /** For an alias, the owner of the original. */
  readonly definer?: RModule;
  readonly visibility: Visibility;
  readonly body: MethodBody;
}

/** A row of a method table: a method, the mark of `undef`, or an inherited method under another visibility. */
export type MethodRow =
  MethodEntry | { readonly body: "undefined" } | { readonly body: "inherited"; readonly visibility: Visibility };
