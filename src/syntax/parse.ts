import { decodeUtf8 } from "../encoding/text.ts";
import type { ProgramNode } from "./generated/nodes.ts";
import { packOptions, type ParseOptions } from "./options.ts";
import { withSerializedParse } from "./prism.ts";
import { Reader } from "./reader.ts";
import { Source } from "./source.ts";

export interface Diagnostic {
  readonly message: string;
  readonly start: number;
  readonly end: number;
  /** For an error, 0 is a SyntaxError, 1 an ArgumentError and 2 a LoadError. For a warning, 1 needs `$VERBOSE`. */
  readonly level: number;
}

export interface ParseResult {
  readonly source: Source;
  /** Null when there are errors. */
  readonly program: ProgramNode | null;
  readonly errors: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
  /** Whether more input could mend the errors. */
  readonly isContinuable: boolean;
  /** Where the text after the `__END__` line starts. */
  readonly dataOffset: number | null;
}

const SIGNATURE_BYTES = 9;
const SOURCE_HASH_BYTES = 8;

function readDiagnostic(reader: Reader): Diagnostic {
  reader.varint(); // Its type.
  const message = decodeUtf8(reader.string());
  const start = reader.varint();
  return { message, start, end: start + reader.varint(), level: reader.byte() };
}

function skipComments(reader: Reader): void {
  reader.list(() => reader.varint() + reader.offset());
  reader.list(() => reader.varint() + reader.list(() => reader.varint()).length);
  reader.list(() => reader.offset() + reader.offset());
}

function readResult(reader: Reader, bytes: Uint8Array, firstLine: number): ParseResult {
  reader.skip(SIGNATURE_BYTES);
  const encoding = reader.string();
  reader.varint(); // The first line again.
  reader.skip(SOURCE_HASH_BYTES);
  const lineStarts = reader.list(() => reader.varint());
  const source = new Source(bytes, encoding, firstLine, lineStarts);
  skipComments(reader);
  const endMarker = reader.optionalOffset();
  const dataOffset = endMarker === null ? null : bytes.indexOf(0x0a, endMarker) + 1 || bytes.length;
  const errors = reader.list(() => readDiagnostic(reader));
  const warnings = reader.list(() => readDiagnostic(reader));
  const isContinuable = reader.byte() !== 0;
  const program = errors.length > 0 ? null : (reader.tree(encoding) as ProgramNode);
  return { source, program, errors, warnings, isContinuable, dataOffset };
}

/** Throws a RangeError if the source is nested too deeply. */
export function parse(bytes: Uint8Array, options: ParseOptions, TreeReader = Reader): ParseResult {
  return withSerializedParse(bytes, packOptions(options), (serialized) =>
    readResult(new TreeReader(serialized), bytes, options.line ?? 1),
  );
}
