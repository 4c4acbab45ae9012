/** A parsed file's bytes and where its lines start. */
export class Source {
  readonly bytes: Uint8Array;
  /** The name of the encoding, after any magic comment. */
  readonly encoding: string;
  readonly firstLine: number;
  readonly lineStarts: readonly number[];
  /** The line that was last asked for, which is most often asked for next. */
  private recent: number = 0;

  constructor(bytes: Uint8Array, encoding: string, firstLine: number, lineStarts: readonly number[]) {
    this.bytes = bytes;
    this.encoding = encoding;
    this.firstLine = firstLine;
    this.lineStarts = lineStarts;
  }

  lineAt(offset: number): number {
    const starts = this.lineStarts;
    const { recent } = this;
    if (starts[recent] <= offset && offset < starts[recent + 1]) return recent + this.firstLine;
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return (this.recent = low) + this.firstLine;
  }

  /** The lines and byte columns of two offsets. */
  span(start: number, end: number): [line: number, column: number, endLine: number, endColumn: number] {
    const [first, last] = [this.lineAt(start), this.lineAt(end)];
    return [first, start - this.lineStart(first), last, end - this.lineStart(last)];
  }

  lineStart(line: number): number {
    return this.lineStarts[line - this.firstLine] ?? this.bytes.length;
  }

  slice(start: number, end: number): Buffer {
    return Buffer.from(this.bytes.buffer, this.bytes.byteOffset + start, end - start);
  }
}
