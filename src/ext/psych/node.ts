/** Psych's numbers. A collection's style is `Any`, `Block` or `Flow`. */
export const enum Style {
  Any = 0,
  Plain = 1,
  SingleQuoted = 2,
  DoubleQuoted = 3,
  Literal = 4,
  Folded = 5,
}

export const BLOCK = 1;
export const FLOW = 2;

export interface Scalar {
  readonly kind: "scalar";
  readonly anchor: string | null;
  readonly tag: string | null;
  readonly text: string;
  /** Whether the tag may be left out when the style is plain, and when it is any other. */
  readonly plainImplicit: boolean;
  readonly quotedImplicit: boolean;
  readonly style: Style;
}

export interface Collection {
  readonly kind: "sequence" | "mapping";
  readonly anchor: string | null;
  readonly tag: string | null;
  readonly implicit: boolean;
  readonly flow: boolean;
  /** A mapping's keys and values alternate. */
  readonly children: Node[];
}

export type Node = Scalar | Collection | { readonly kind: "alias"; readonly anchor: string };

export interface DocumentStart {
  readonly version: readonly number[];
  readonly tags: readonly (readonly [handle: string, prefix: string])[];
  readonly implicit: boolean;
}
