import type { Instruction } from "../bytecode/instruction.ts";
import type { Sequence } from "../bytecode/sequence.ts";
import { RBasic } from "./basic.ts";
import { inheritFlatly } from "./flat.ts";
import type { Shape } from "./shape.ts";
import { type RString, newString } from "./string.ts";
import type { Value } from "./value.ts";

/** One line of a backtrace. */
export interface Location {
  readonly path: string;
  readonly realPath: string | null;
  readonly line: number;
  /** Such as `block in Foo#bar`. */
  readonly label: string;
  /** Such as `bar`. */
  readonly baseLabel: string;
}

/** The program's code at a location. It has no instruction if its arguments were refused. */
export interface Culprit {
  readonly sequence: Sequence;
  readonly instruction: Instruction | null;
}

/** A stack as it was at one moment. Its text is worked out only if someone asks. */
export interface Backtrace {
  locations(): readonly Location[];
  /** The variables that the innermost Ruby frame could see, hidden ones too. */
  localNames?(): readonly string[];
  culprit?(location: number): Culprit | null;
}

/** Builtins `throw` these. They are not JavaScript Errors, whose stack capture costs microseconds. */
export class RException {
  /** JavaScript text until someone asks, as most errors are rescued unread. */
  private said: Value | string;
  /** Where it was first raised. */
  trace: Backtrace | null = null;
  /** What `Exception#backtrace` gives, once that has been asked for or set. */
  backtrace: Value | undefined = undefined;
  /** Undefined until it is raised, when it becomes `$!`. */
  cause: Value | undefined = undefined;
  /** Facts such as a NameError's `name` and `receiver`, under the names of their readers. */
  details: Record<string, Value | undefined> | null = null;
  /** The rest of the message: each subject's `inspect` and then its `after`. The VM calls them when raising. */
  unfinished: { readonly subject: Value; readonly after: string }[] | null = null;

  constructor(shape: Shape, message: Value | string = null) {
    this.shape = shape;
    this.said = message;
  }

  get message(): Value {
    return typeof this.said === "string" ? (this.said = newString(this.said)) : this.said;
  }

  set message(message: Value) {
    this.said = message;
  }

  /** For the text that a builtin gave it. */
  addToMessage(text: string): void {
    if (typeof this.said === "string") this.said += text;
    else (this.said as RString).append(newString(text));
  }
}
export interface RException extends RBasic {}
inheritFlatly(RException, RBasic);
