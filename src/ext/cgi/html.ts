import { ByteEscaper } from "../../encoding/escape.ts";
import type { RString } from "../../object/string.ts";

const ENTITIES: Readonly<Record<string, string | undefined>> = {
  "'": "&#39;",
  "&": "&amp;",
  '"': "&quot;",
  "<": "&lt;",
  ">": "&gt;",
};
const html = new ByteEscaper((char) => ENTITIES[char] ?? null);

/** The String's encoding must be compatible with ASCII. */
export function escapeHtml(string: RString): RString {
  return string.withAsciiChanged(html.escape(string.bytes));
}
