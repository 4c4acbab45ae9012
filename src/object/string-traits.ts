/** A String's encoding and what is known of its bytes, in one number so that one test covers a fast path. */
export const enum Traits {
  /** The encoding's index. */
  Encoding = 0x7f,
  Binary = 0,
  Utf8 = 1,
  UsAscii = 2,
  /** Without `Ascii`: some character is not ASCII. Nothing is known until this or `Broken` is set. */
  Valid = 0x80,
  Ascii = 0x100,
  Broken = 0x200,
  ChilledLiteral = 0x400,
  ChilledName = 0x800,
  ValidAscii = Valid | Ascii,
  Knowledge = Valid | Ascii | Broken,
  Chilled = ChilledLiteral | ChilledName,
  ValidUtf8 = Valid | Utf8,
}

export const enum Limit {
  /** Up to this many bytes or characters, going over them is cheaper than keeping anything on the side. */
  Short = 64,
  /** From this many bytes on, a string that is edited moves to a LongBytes. */
  Long = 1024,
  /** Well below what V8 refuses to make a string of. */
  Safe = 0x8000000,
}

export function isValidUtf8(traits: Traits): boolean {
  return (traits & (Traits.Encoding | Traits.Valid)) === Traits.ValidUtf8;
}

/** All that is known of a part of a String is its encoding, and that it is ASCII if the whole is. */
export function traitsOfPart(traits: Traits): Traits {
  return traits & (traits & Traits.Ascii ? Traits.Encoding | Traits.ValidAscii : Traits.Encoding);
}
