import type { Instruction } from "../bytecode/instruction.ts";
import type { Sequence } from "../bytecode/sequence.ts";
import { RBasic } from "./basic.ts";
import type { Shape } from "./shape.ts";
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

/** A stack as it was at one moment. Its text is worked out only if someone asks. */
/** The program's code at a location. It has no instruction if its arguments were refused. */
export interface Culprit {
  readonly sequence: Sequence;
  readonly instruction: Instruction | null;
}

export interface Backtrace {
  locations(): readonly Location[];
  /** The variables that the innermost Ruby frame could see, hidden ones too. */
  localNames?(): readonly string[];
  culprit?(location: number): Culprit | null;
}

/** Builtins `throw` these. They are not JavaScript Errors, whose stack capture costs microseconds. */
export class RException extends RBasic {
  message: Value;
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

  constructor(shape: Shape, message: Value = null) {
    super(shape);
    this.message = message;
  }
}
