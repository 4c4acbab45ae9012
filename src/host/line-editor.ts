import type { Interface } from "node:readline";
import type { ReadStream } from "node:tty";
import type { ByteString } from "../encoding/text.ts";

/** The words that could replace `word`, which ends at the cursor. */
export type Completions = [candidates: string[], word: string];

export type EditorEvent =
  | { readonly kind: "line"; readonly text: string }
  | { readonly kind: "interrupt" | "end" }
  | { readonly kind: "complete"; readonly text: string; readonly answer: (completions: Completions) => void };

/** It only switches the terminal's mode. Were it read, it would take input that is meant for the program. */
let terminal: ReadStream | null = null;

/** Edits one line on the terminal, from the keys that it is given. The terminal is raw until `close`. */
export class LineEditor {
  private readonly keys: NodeJS.ReadableStream;
  private readonly readline: Interface;
  private event: EditorEvent | null = null;

  /** `history` has the newest first. */
  constructor(prompt: string, history: string[]) {
    const modes = (terminal ??= new (process.getBuiltinModule("node:tty").ReadStream)(0));
    const { PassThrough } = process.getBuiltinModule("node:stream");
    this.keys = Object.assign(new PassThrough(), { setRawMode: (isRaw: boolean) => modes.setRawMode(isRaw) });
    const readline = (this.readline = process.getBuiltinModule("node:readline").createInterface({
      input: this.keys,
      output: process.stdout,
      terminal: true,
      prompt,
      history,
      historySize: history.length + 1,
      completer: (text: string, callback: (error: null, completions: Completions) => void) => {
        this.event = { kind: "complete", text, answer: (completions) => callback(null, completions) };
      },
    }));
    readline.on("line", (text) => (this.event = { kind: "line", text }));
    readline.on("SIGINT", () => (this.event = { kind: "interrupt" }));
    readline.on("close", () => (this.event ??= { kind: "end" }));
    readline.on("SIGCONT", () => readline.resume());
    readline.prompt();
  }

  /** The keys must end no later than the first that gives an event. */
  press(keys: ByteString): EditorEvent | null {
    this.event = null;
    this.keys.emit("data", Buffer.from(keys, "latin1"));
    return this.event;
  }

  close(): void {
    this.readline.close();
  }
}

export function terminalWidth(): number {
  return process.stdout.columns;
}
