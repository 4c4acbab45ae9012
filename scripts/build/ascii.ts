/** Escapes the other characters of JavaScript or JSON text, since ASCII loads without being decoded. */
export function asAscii(code: string): string {
  return code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
