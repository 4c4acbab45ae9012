// The bits of a node's `flags`, whose meaning depends on its type.

export const NodeFlag = { NEWLINE: 1, STATIC_LITERAL: 2 } as const;
export const CallNodeFlag = {
  SAFE_NAVIGATION: 4,
  VARIABLE_CALL: 8,
  ATTRIBUTE_WRITE: 16,
  IGNORE_VISIBILITY: 32,
} as const;
export const StringFlag = { FORCED_UTF8: 4, FORCED_BINARY: 8, FROZEN: 16, MUTABLE: 32 } as const;
export const InterpolatedStringFlag = { FROZEN: 4, MUTABLE: 8 } as const;
export const LoopFlag = { BEGIN_MODIFIER: 4 } as const;
export const ParenthesesFlag = { MULTIPLE_STATEMENTS: 4 } as const;
export const RangeFlag = { EXCLUDE_END: 4 } as const;
export const ShareableFlag = { LITERAL: 4, EVERYTHING: 8, COPY: 16 } as const;

export const RegexpFlag = {
  IGNORE_CASE: 4,
  EXTENDED: 8,
  MULTI_LINE: 16,
  ONCE: 32,
  EUC_JP: 64,
  ASCII_8BIT: 128,
  WINDOWS_31J: 256,
  UTF_8: 512,
  FORCED_UTF8: 1024,
  FORCED_BINARY: 2048,
  FORCED_US_ASCII: 4096,
} as const;
