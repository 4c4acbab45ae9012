import { BINARY, type Encoding } from "../encoding/encoding.ts";
import type { ByteString } from "../encoding/text.ts";
import type { Engine } from "../regexp/engine.ts";
import type { Match } from "../regexp/match.ts";
import type { Pattern } from "../regexp/pattern.ts";
import { RBasic } from "./basic.ts";
import { typeError } from "./errors.ts";
import { inheritFlatly } from "./flat.ts";
import type { Shape } from "./shape.ts";
import { Traits, traitsOfPart } from "./string-traits.ts";
import { RString } from "./string.ts";

export class RRegexp extends RBasic {
  source: ByteString = "";
  encoding: Encoding = BINARY;
  /** As `Regexp#options` gives them. */
  options: number = 0;
  /** In seconds. */
  timeout: number | null = null;
  /** Null until it is initialized. */
  compiled: Pattern | null = null;
  /** Once they are known to need no error or warning: the engines for subjects in ASCII and in valid UTF-8. */
  asciiEngine: Engine | null = null;
  utf8Engine: Engine | null = null;

  get pattern(): Pattern {
    return this.compiled ?? this.checkInitialized();
  }

  checkInitialized(): Pattern {
    if (this.compiled === null) throw typeError("uninitialized Regexp");
    return this.compiled;
  }
}

/** A match keeps the bytes that it was made on, so making one copies nothing. */
export class RMatchData {
  /** Null if the pattern was a String. */
  regexp: RRegexp | null;
  match: Match;
  private string: RString;
  /** Those of the String when it was matched. */
  private traits: Traits;

  constructor(shape: Shape, regexp: RRegexp | null, string: RString, match: Match) {
    this.shape = shape;
    this.regexp = regexp;
    this.match = match;
    this.string = string;
    this.traits = string.traits;
  }

  /** The String as it was. While that is unchanged it is the String itself, with all that it knows of its characters. */
  get subject(): RString {
    const { string, match, traits } = this;
    const unchanged = ((string.traits ^ traits) & Traits.Encoding) === 0 && string.bytes === match.subject;
    return unchanged ? string : (this.string = new RString(match.subject, traits & Traits.Encoding));
  }

  set subject(string: RString) {
    this.string = string;
    this.traits = string.traits;
  }

  /** Includes the whole match. */
  get size(): number {
    return this.regexp === null ? 1 : this.regexp.pattern.groupCount;
  }

  group(index: number): RString | null {
    const bytes = this.match.group(index);
    return bytes === undefined ? null : new RString(bytes, traitsOfPart(this.traits));
  }

  groups(from: number): (RString | null)[] {
    const groups: (RString | null)[] = [];
    for (let index = from, size = this.size; index < size; index++) groups[index - from] = this.group(index);
    return groups;
  }

  get preMatch(): RString {
    return this.subject.substring(0, this.match.start);
  }

  get postMatch(): RString {
    return this.subject.substring(this.match.end, this.match.subject.length);
  }
}
export interface RMatchData extends RBasic {}
inheritFlatly(RMatchData, RBasic);
