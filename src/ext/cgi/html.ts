import type { RString } from "../../object/string.ts";

const ENTITIES: Readonly<Record<string, string>> = {
  "'": "&#39;",
  "&": "&amp;",
  '"': "&quot;",
  "<": "&lt;",
  ">": "&gt;",
};
const SPECIAL = /['&"<>]/g;

/** The String's encoding must be compatible with ASCII. */
export function escapeHtml(string: RString): RString {
  return string.derive(string.bytes.replace(SPECIAL, (char) => ENTITIES[char]));
}
