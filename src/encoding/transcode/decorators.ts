import type { ByteString } from "../text.ts";

/** Rewrites ASCII characters on their way through a conversion. */
export interface Decorator {
  apply(bytes: ByteString): ByteString;
  finish(): ByteString;
}

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
};

function replacing(pattern: RegExp, replace: (found: string) => string): Decorator {
  return { apply: (bytes) => bytes.replace(pattern, replace), finish: () => "" };
}

function quoting(): Decorator {
  let opening = '"';
  const apply = (bytes: ByteString): ByteString => {
    const quoted = opening + bytes;
    opening = "";
    return quoted;
  };
  return { apply, finish: () => apply('"') };
}

function universalNewline(): Decorator {
  let afterReturn = false;
  return {
    apply(bytes) {
      if (bytes === "") return "";
      const rest = afterReturn && bytes[0] === "\n" ? bytes.slice(1) : bytes;
      afterReturn = bytes.endsWith("\r");
      return rest.replace(/\r\n?/g, "\n");
    },
    finish: () => "",
  };
}

/** In the order in which they are applied. */
export const DECORATORS = {
  xml_text_escape: (): Decorator => replacing(/[&<>]/g, (char) => ENTITIES[char]),
  xml_attr_content_escape: (): Decorator => replacing(/[&<>"']/g, (char) => ENTITIES[char]),
  xml_attr_quote: quoting,
  crlf_newline: (): Decorator => replacing(/\n/g, () => "\r\n"),
  cr_newline: (): Decorator => replacing(/\n/g, () => "\r"),
  lf_newline: universalNewline,
  universal_newline: universalNewline,
};

export type DecoratorName = keyof typeof DECORATORS;
