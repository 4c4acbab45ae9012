import type { Value } from "../../object/value.ts";

export class ParseOptions {
  /** Zero for no limit. */
  maxNesting: number = 100;
  allowNan: boolean = false;
  allowTrailingComma: boolean = false;
  allowControlCharacters: boolean = false;
  /** Null when duplicates are let through with a warning. */
  allowDuplicateKey: boolean | null = null;
  symbolizeNames: boolean = false;
  freeze: boolean = false;
  onLoad: Value = null;
  decimalClass: Value = null;
}
