import type { ByteString } from "../../encoding/text.ts";

// The grammar and the limits of a request's head, as Puma's own parser has them.

export class BadRequest {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

/** Each limit as Puma's messages spell it. */
const LIMITS = {
  FIELD_NAME: [256, "256"],
  FIELD_VALUE: [80 * 1024, "80 * 1024"],
  REQUEST_URI: [1024 * 12, "(1024 * 12)"],
  FRAGMENT: [1024, "1024"],
  REQUEST_PATH: [8192, "(8192)"],
  QUERY_STRING: [1024 * 10, "(1024 * 10)"],
  HEADER: [1024 * (80 + 32), "(1024 * (80 + 32))"],
} as const;

const URI_BYTE = String.raw`[^\x00-\x20"#<>\x7f]`;
const METHOD = String.raw`[A-Z0-9$_.\-]{1,20}`;
const TARGET = String.raw`\*|/${URI_BYTE}*|[A-Za-z0-9+.\-]*:${URI_BYTE}*`;
const NAME = String.raw`[\w!#$%&'*+.^${"`"}|~\-]`;
const VALUE = String.raw`[^\x00-\x08\x0a-\x1f\x7f]*`;

const REQUEST_LINE = new RegExp(String.raw`^(${METHOD}) (${TARGET})(?:#(${URI_BYTE}*))? (HTTP/\d+\.\d+)\r$`);
const FIELD_LINE = new RegExp(String.raw`^(${NAME}+):(${VALUE})\r$`);

/** Lines that have not ended, but could still end well. Refusing the others at once is what turns away a TLS handshake. */
const PROTOCOL_START = String.raw`H?|HT|HTT|HTTP|HTTP/(?:\d+(?:\.(?:\d+\r?)?)?)?`;
const REQUEST_LINE_START = new RegExp(
  String.raw`^(?:${METHOD}(?: (?:[A-Za-z0-9+.\-]*|(?:${TARGET})(?:#${URI_BYTE}*)?(?: (?:${PROTOCOL_START}))?))?)?$`,
);
const FIELD_LINE_START = new RegExp(String.raw`^(?:\r|${NAME}*|${NAME}+:${VALUE}\r?)$`);

/** A name and a value for the Rack environment. */
export type Variable = readonly [name: string, value: ByteString];

export function malformed(): BadRequest {
  return new BadRequest(
    "Invalid HTTP format, parsing fails. Are you trying to open an SSL connection to a non-SSL Puma?",
  );
}

export function checkLength(element: keyof typeof LIMITS, length: number): void {
  const [limit, spelled] = LIMITS[element];
  if (length <= limit) return;
  throw new BadRequest(`HTTP element ${element} is longer than the ${spelled} allowed length (was ${length})`);
}

function limited(name: keyof typeof LIMITS, value: ByteString): Variable {
  checkLength(name, value.length);
  return [name, value];
}

export function canBecomeLine(start: ByteString, isFirst: boolean): boolean {
  return (isFirst ? REQUEST_LINE_START : FIELD_LINE_START).test(start);
}

/** `line` comes without its line feed, here and below. */
export function readRequestLine(line: ByteString): Variable[] {
  const match = REQUEST_LINE.exec(line);
  if (match === null) throw malformed();
  const [, method, target, fragment, protocol] = match;
  const variables: Variable[] = [["REQUEST_METHOD", method]];
  if (target.startsWith("/")) {
    const mark = target.indexOf("?");
    variables.push(limited("REQUEST_PATH", mark < 0 ? target : target.slice(0, mark)));
    if (mark >= 0) variables.push(limited("QUERY_STRING", target.slice(mark + 1)));
  }
  variables.push(limited("REQUEST_URI", target));
  if (fragment !== undefined) variables.push(limited("FRAGMENT", fragment));
  variables.push(["SERVER_PROTOCOL", protocol]);
  return variables;
}

function isBlank(code: number): boolean {
  return code === 0x20 || code === 0x09;
}

export function readField(line: ByteString): Variable {
  const match = FIELD_LINE.exec(line);
  if (match === null) throw malformed();
  const [, field, value] = match;
  let start = 0;
  let end = value.length;
  while (value.charCodeAt(start) === 0x20) start++;
  checkLength("FIELD_NAME", field.length);
  checkLength("FIELD_VALUE", end - start);
  while (start < end && isBlank(value.charCodeAt(start))) start++;
  while (start < end && isBlank(value.charCodeAt(end - 1))) end--;
  // An underscore becomes a comma, so that Puma can keep `X_Forwarded_For` from posing as `X-Forwarded-For`.
  const name = field.toUpperCase().replaceAll("_", ",").replaceAll("-", "_");
  return [name === "CONTENT_LENGTH" || name === "CONTENT_TYPE" ? name : `HTTP_${name}`, value.slice(start, end)];
}
