import { nameToBytes } from "../encoding/name.ts";
import type { ByteString } from "../encoding/text.ts";

export interface ParseOptions {
  /** The number of the first line. */
  readonly line?: number;
  /** The source's encoding unless a magic comment says otherwise. The default is UTF-8. */
  readonly encoding?: string;
  /** The default for files without the magic comment. Left out, literals are chilled. */
  readonly frozenStringLiteral?: boolean;
  /** The letters of the switches that the parser implements: any of `aelnpx`. */
  readonly commandLine?: string;
  /** The main script's shebang line is examined. */
  readonly mainScript?: boolean;
  /** For eval, the locals of the enclosing scopes, outermost first. */
  readonly scopes?: readonly (readonly string[])[];
}

const COMMAND_LINE_SWITCHES = "aelnpx";
const RUBY_4_0 = 3;
const ANONYMOUS_PARAMETERS = ["*", "**", "&"];
const FORWARDS_ALL = 0b1111;

function int32(value: number): ByteString {
  return String.fromCharCode(value & 0xff, (value >> 8) & 0xff, (value >> 16) & 0xff, (value >> 24) & 0xff);
}

function sized(bytes: ByteString): ByteString {
  return int32(bytes.length) + bytes;
}

function bitsOf(members: Iterable<string>, set: string | readonly string[]): number {
  return Array.from(members).reduce((bits, member, index) => (set.includes(member) ? bits | (1 << index) : bits), 0);
}

function packScope(locals: readonly string[]): ByteString {
  const anonymous = bitsOf(ANONYMOUS_PARAMETERS, locals);
  const names = locals.map((name) => sized(nameToBytes(name).bytes));
  return int32(names.length) + String.fromCharCode(anonymous === 0b111 ? FORWARDS_ALL : anonymous) + names.join("");
}

/** The layout that Prism's `pm_options_read` expects. */
export function packOptions(options: ParseOptions): Uint8Array {
  const { frozenStringLiteral: frozen, scopes } = options;
  const switches = String.fromCharCode(
    frozen === undefined ? 0 : frozen ? 1 : 0xff,
    bitsOf(COMMAND_LINE_SWITCHES, options.commandLine ?? ""),
    RUBY_4_0,
    0,
    options.mainScript ? 1 : 0,
    0,
    0,
    0,
  );
  const packedScopes = scopes ? [...scopes, []].map(packScope) : [];
  const header = sized("") + int32(options.line ?? 1) + sized(options.encoding ?? "");
  return Buffer.from(header + switches + int32(packedScopes.length) + packedScopes.join(""), "latin1");
}
