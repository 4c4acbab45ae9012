import type { ByteString } from "../../encoding/text.ts";
import { RBasic } from "../../object/basic.ts";
import { checkFrozen, rubyError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import { RString, binaryString, newString } from "../../object/string.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { BadRequest, canBecomeLine, checkLength, malformed, readField, readRequestLine } from "./request-head.ts";

// In place of the Puma gem's C extension, without its TLS engine.

class RHttpParser extends RBasic {
  state: "requestLine" | "fields" | "finished" | "failed" = "requestLine";
  /** Where the first line that has not ended starts. */
  lineStart: number = 0;
  bytesRead: number = 0;
  body: RString | null = null;

  reset(): null {
    this.state = "requestLine";
    this.lineStart = this.bytesRead = 0;
    this.body = null;
    return null;
  }

  /** `data` is all that has arrived so far. */
  execute(env: RHash, data: ByteString): void {
    while (this.state === "requestLine" || this.state === "fields") {
      const end = data.indexOf("\n", this.lineStart);
      if (end < 0) return this.awaitRest(data);
      this.takeLine(env, data.slice(this.lineStart, end));
      this.bytesRead = this.lineStart = end + 1;
      checkLength("HEADER", this.bytesRead);
    }
    if (this.state === "failed") throw malformed();
    this.body ??= binaryString(data.slice(this.bytesRead));
  }

  private awaitRest(data: ByteString): void {
    if (!canBecomeLine(data.slice(this.lineStart), this.state === "requestLine")) throw malformed();
    this.bytesRead = data.length;
    checkLength("HEADER", this.bytesRead);
  }

  private takeLine(env: RHash, line: ByteString): void {
    if (this.state === "requestLine") {
      for (const [name, value] of readRequestLine(line)) env.set(newString(name), binaryString(value));
      this.state = "fields";
    } else if (line === "\r") {
      this.state = "finished";
    } else {
      const [name, value] = readField(line);
      const key = newString(name);
      const earlier = env.get(key);
      if (earlier instanceof RString) {
        checkFrozen(earlier);
        earlier.appendBytes(`, ${value}`);
      } else {
        env.set(key, binaryString(value));
      }
    }
  }
}

defineExtension("puma/puma_http11", (library) => {
  library.module("Puma");
  library.class("Puma::HttpParserError", { superclass: "StandardError" });
  const parser = library.class<RHttpParser>("Puma::HttpParser", { allocate: (shape) => new RHttpParser(shape) });
  parser.method("reset", [], (self) => self.reset());
  parser.method("finish", [], (self) => self.state === "finished");
  parser.method("finished?", [], (self) => self.state === "finished");
  parser.method("error?", [], (self) => self.state === "failed");
  parser.method("nread", [], (self) => self.bytesRead);
  parser.method("body", [], (self) => self.body);
  parser.method("execute", [param.hash, param.string, param.long], (self, env, data, start) => {
    if (start >= data.byteLength) throw rubyError("Puma::HttpParserError", "Requested start is after data buffer end.");
    checkFrozen(env);
    try {
      self.execute(env, data.bytes);
      return self.bytesRead;
    } catch (thrown) {
      if (!(thrown instanceof BadRequest)) throw thrown;
      self.state = "failed";
      throw rubyError("Puma::HttpParserError", thrown.message);
    }
  });
});
