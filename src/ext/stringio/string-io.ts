import type { DirectOutput } from "../../core/io/print.ts";
import { checkSize } from "../../core/string/characters.ts";
import { BINARY, type Encoding, encodingAt } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { RBasic } from "../../object/basic.ts";
import { rubyError } from "../../object/errors.ts";
import { RString, asciiBytes } from "../../object/string.ts";
import { declarePortable } from "../../ractor/transfer/portable.ts";

/** What a StringIO shares with its copies. */
export class Stream {
  position: number = 0;
  lineNumber: number = 0;
  /** Null to follow the String's. */
  chosenEncoding: Encoding | null = null;

  constructor(
    public string: RString | null,
    public readable: boolean,
    public writable: boolean,
    public appends: boolean,
  ) {}

  get encoding(): Encoding {
    return this.chosenEncoding ?? this.string?.encoding ?? BINARY;
  }

  get size(): number {
    return this.string?.byteLength ?? 0;
  }

  get atEnd(): boolean {
    return this.position >= this.size;
  }

  peek(count: number, from: number = this.position): ByteString {
    return from >= this.size ? "" : this.string!.byteSlice(from, Math.min(from + count, this.size));
  }

  take(count: number): ByteString {
    const bytes = this.peek(count);
    this.position += bytes.length;
    return bytes;
  }

  takeChar(): RString | null {
    const { encoding } = this;
    if (this.atEnd) return null;
    if (encoding === this.string!.encoding && this.string!.isKnownAscii) return this.string!.charAt(this.position++);
    return new RString(this.take(encoding.charLengthAt(this.peek(encoding.scheme.maxLength), 0)), encoding);
  }

  /** Pads with zero bytes or cuts. */
  resize(size: number): void {
    checkSize(size);
    const string = this.modifiable();
    if (size > this.size) string?.appendBytes("\0".repeat(size - this.size));
    else if (size < this.size) string?.splice(size, this.size, "");
  }

  /** At the end this is `String#<<`, which may change the encoding, unless either side is only bytes. */
  write(text: RString): void {
    const string = this.modifiable();
    if (string === null) return;
    if (this.position === string.byteLength && string.tryAppend(text)) this.position = string.byteLength;
    else this.writeInto(string, text);
  }

  private writeInto(string: RString, text: RString): void {
    const { bytes } = text;
    if (this.appends) this.position = this.size;
    if (this.position > this.size) this.resize(this.position);
    if (this.position < this.size)
      string.splice(this.position, Math.min(this.position + bytes.length, this.size), bytes);
    else if (text.encoding !== BINARY && string.encoding !== BINARY) string.append(text);
    else string.appendBytes(bytes);
    this.position += bytes.length;
  }

  /** Overwrites the bytes before the position, making room at the start if there are too few. */
  unget(bytes: ByteString): void {
    if (this.position > this.size) this.resize(this.position);
    const start = Math.max(0, this.position - bytes.length);
    const string = this.modifiable();
    // A lexer puts back what it has just read, which changes nothing.
    if (string?.byteSlice(start, this.position) !== bytes) string?.splice(start, this.position, bytes);
    this.position = start;
  }

  modifiable(): RString | null {
    if (this.string?.frozen) throw rubyError("IOError", "not modifiable string");
    return this.string;
  }
}

export class RStringIO extends RBasic implements DirectOutput {
  opened: Stream | null = null;
  readClosed: boolean = false;
  writeClosed: boolean = false;

  get stream(): Stream {
    if (this.opened === null) throw rubyError("IOError", "uninitialized stream");
    return this.opened;
  }

  get canRead(): boolean {
    return this.stream.readable && !this.readClosed;
  }

  get canWrite(): boolean {
    return this.stream.writable && !this.writeClosed;
  }

  get reader(): Stream {
    if (!this.canRead) throw rubyError("IOError", "not opened for reading");
    return this.stream;
  }

  get writer(): Stream {
    if (!this.canWrite) throw rubyError("IOError", "not opened for writing");
    return this.stream;
  }

  writeDirectly(text: RString, ending: ByteString): null | undefined {
    const { writer } = this;
    const { encoding } = writer;
    if (!encoding.asciiCompatible || !(text.isAscii || text.encoding === encoding)) return undefined;
    if (text.byteLength > 0) writer.write(text);
    if (ending !== "") writer.write(asciiBytes(ending));
    return null;
  }
}

declarePortable(RStringIO, {
  kind: "result",
  facts({ opened, readClosed, writeClosed }) {
    if (opened === null) return [];
    const { readable, writable, appends, position, lineNumber, chosenEncoding } = opened;
    const flags = [readClosed, writeClosed, readable, writable, appends].map(Number);
    return [position, lineNumber, chosenEncoding?.index ?? null, ...flags];
  },
  create([position, lineNumber, encoding, ...flags], shape) {
    if (position === undefined) return new RStringIO(shape);
    const [readClosed, writeClosed, readable, writable, appends] = flags.map(Boolean);
    const chosenEncoding = encoding === null ? null : encodingAt(encoding as number);
    const opened = Object.assign(new Stream(null, readable, writable, appends), {
      position,
      lineNumber,
      chosenEncoding,
    });
    return Object.assign(new RStringIO(shape), { opened, readClosed, writeClosed });
  },
  parts: ({ opened }) => [opened?.string ?? null],
  fill({ opened }, [string]) {
    if (opened !== null) opened.string = string as RString | null;
  },
});
