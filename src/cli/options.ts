/** A fault in the command line. */
export class UsageError {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

/** What the switches ask for, from the command line, RUBYOPT and the shebang line together. */
export class Options {
  /** What to print in place of running anything. */
  information: "help" | "version" | "copyright" | null = null;
  /** What to print in place of running the program. */
  readonly dumps: Set<"insns" | "parsetree"> = new Set();
  /** False after `--dump=-optimize`. */
  optimizes: boolean = true;
  /** `rutile asm` */
  isListing: boolean = false;
  showsVersion: boolean = false;
  /** After `-v` or `--verbose` with no script, standard input is not read. */
  needsScript: boolean = false;
  /** The lines given with `-e`. */
  readonly lines: string[] = [];
  /** The script, if there is one, and then its arguments. */
  operands: string[] = [];
  readonly includes: string[] = [];
  readonly requires: string[] = [];
  readonly directories: string[] = [];
  /** Those of `aclnpsxS` that were given. */
  readonly letters: Set<string> = new Set();
  verbose: boolean | null | undefined = undefined;
  debug: boolean = false;
  readonly warnings: Map<string, boolean> = new Map();
  readonly features: Map<string, boolean> = new Map();
  readonly encodings: { external?: string; internal?: string; source?: string } = {};
  recordSeparator: string | null | undefined = undefined;
  outputSeparator: string | null = null;
  fieldSeparator: string | null = null;
  inPlaceSuffix: string | null = null;
  backtraceLimit: number | undefined = undefined;
  stress: boolean = false;
  /** `--jit-NAME`. Each is undefined until it is given, and `saveTemps` is null when no folder is. */
  readonly jit: { verbose?: true; stats?: true; saveTemps?: string | null; callThreshold?: number } = {};
  ractorWorkers: number | undefined = undefined;
  /** Complaints that do not stop the program. */
  readonly notices: string[] = [];
}

const FEATURES = "gems error_highlight did_you_mean syntax_suggest rubyopt frozen_string_literal jit yjit zjit".split(
  " ",
);
const CATEGORIES = ["deprecated", "experimental", "performance", "strict_unused_block"];
const KCODES: Readonly<Record<string, string | undefined>> = {
  e: "EUC-JP",
  s: "Windows-31J",
  u: "UTF-8",
  n: "BINARY",
  a: "BINARY",
};
const NOT_IN_RUBYOPT = /^(-[acelnpsxyhiFCSX0]|--(copyright|version|help|dump|yydebug))/;

class Parser {
  private readonly options: Options;
  private readonly args: string[];
  private readonly fromEnvironment: boolean;

  constructor(options: Options, args: readonly string[], fromEnvironment: boolean) {
    this.options = options;
    this.args = args.slice();
    this.fromEnvironment = fromEnvironment;
  }

  /** Gives the arguments that follow the switches. */
  parse(): string[] {
    while (this.args.length > 0 && /^-./s.test(this.args[0])) {
      const argument = this.args.shift()!;
      if (argument === "--") break;
      if (argument.startsWith("--")) this.long(argument);
      else for (let rest = argument.slice(1); rest !== "";) rest = this.short(rest[0], rest.slice(1));
    }
    return this.args;
  }

  private checkAllowed(name: string): void {
    if (this.fromEnvironment && NOT_IN_RUBYOPT.test(name)) throw new UsageError(`invalid switch in RUBYOPT: ${name}`);
  }

  private value(attached: string | undefined, complaint: string): string {
    const value = attached || this.args.shift();
    if (value === undefined) throw new UsageError(complaint);
    return value;
  }

  /** Gives the rest of the cluster. */
  private short(letter: string, rest: string): string {
    const options = this.options;
    this.checkAllowed(`-${letter}`);
    if ("acnpsS".includes(letter)) options.letters.add(letter);
    else if (letter === "l") {
      options.letters.add(letter);
      options.outputSeparator = options.recordSeparator === undefined ? "\n" : options.recordSeparator;
    } else if (letter === "d") options.debug = options.verbose = true;
    else if (letter === "w") options.verbose = true;
    else if (letter === "v") options.verbose = options.showsVersion = options.needsScript = true;
    else if (letter === "h") options.information = "help";
    else if (letter === "U") this.setEncoding("internal", "UTF-8");
    else if (letter === "W") return this.warningLevel(rest);
    else if (letter === "0") return this.recordSeparator(rest);
    else if (letter === "K") return this.kanjiCode(rest);
    else if (letter !== "\r") return this.shortWithValue(letter, rest);
    return rest;
  }

  private shortWithValue(letter: string, rest: string): "" {
    const options = this.options;
    const missing = `missing argument for -${letter}`;
    if (letter === "e") options.lines.push(this.value(rest, "no code specified for -e"));
    else if (letter === "r") options.requires.push(this.value(rest, missing));
    else if (letter === "I") options.includes.push(...this.value(rest, missing).split(":").filter(Boolean));
    else if (letter === "C" || letter === "X") options.directories.push(this.value(rest, missing));
    else if (letter === "E") this.setEncodings(this.value(rest, missing), "-E");
    else if (letter === "F") options.fieldSeparator = rest;
    else if (letter === "i") options.inPlaceSuffix = rest;
    else if (letter === "x") {
      options.letters.add(letter);
      if (rest !== "") options.directories.push(rest);
    } else throw new UsageError(`invalid option -${letter}  (-h will show valid options)`);
    return "";
  }

  private warningLevel(rest: string): string {
    if (rest.startsWith(":")) {
      const category = rest.replace(/^:(no-)?/, "");
      if (CATEGORIES.includes(category)) this.options.warnings.set(category, !rest.startsWith(":no-"));
      else this.options.notices.push(`unknown warning category: '${category}'`);
      return "";
    }
    this.options.verbose = rest[0] === "0" ? null : rest[0] !== "1";
    return rest.replace(/^[0-7]/, "");
  }

  private recordSeparator(rest: string): string {
    const digits = /^[0-7]{0,3}/.exec(rest)![0];
    const code = parseInt(`0${digits}`, 8);
    this.options.recordSeparator = code > 0o377 ? null : code === 0 && digits !== "" ? "" : String.fromCharCode(code);
    return rest.slice(digits.length);
  }

  private kanjiCode(rest: string): string {
    const name = KCODES[rest.slice(0, 1).toLowerCase()];
    const { encodings } = this.options;
    if (name !== undefined) encodings.external ??= encodings.source = name;
    return rest.slice(1);
  }

  private setEncoding(role: "external" | "internal", name: string): void {
    const current = this.options.encodings[role];
    if (current !== undefined && current.toLowerCase() !== name.toLowerCase()) {
      throw new UsageError(`default_${role} already set to ${current}`);
    }
    this.options.encodings[role] = name;
  }

  private setEncodings(names: string, option: string): void {
    const [external, internal, ...extra] = names.split(":");
    if (extra.length > 0) throw new UsageError(`extra argument for ${option}: ${extra.join(":")}`);
    if (external) this.setEncoding("external", external);
    if (internal) this.setEncoding("internal", internal);
  }

  private setFeatures(list: string, action: string): void {
    for (const given of list.split(",")) {
      const name = given.replaceAll("-", "_").toLowerCase();
      const matching = name === "all" ? FEATURES : FEATURES.filter((feature) => feature.startsWith(name)).slice(0, 1);
      if (matching.length === 0) this.options.notices.push(`unknown argument for --${action}: '${given}'`);
      for (const feature of matching)
        this.options.features.set(feature.replace(/^[yz]jit/, "jit"), action === "enable");
    }
  }

  private setDumps(list: string): void {
    const { options } = this;
    for (const name of list.split(/[\s,]+|(?=[+-]opt)/)) {
      if (name === "insns" || name === "parsetree") options.dumps.add(name);
      else if (/^[+-]opt(imize)?$/.test(name)) options.optimizes = name.startsWith("+");
      else if (name === "version" || name === "copyright" || name === "help") options.information = name;
      else if (name === "syntax") options.letters.add("c");
      else throw new UsageError(`cannot dump '${name}': choose insns, parsetree, syntax or -optimize`);
    }
  }

  private count(text: string, least: number, complaint: string): number {
    if (!/^-?\d{1,9}$/.test(text) || Number(text) < least) throw new UsageError(complaint);
    return Number(text);
  }

  private long(argument: string): void {
    const options = this.options;
    const [, name, attached] = /^--([^=]*)(?:=(.*))?$/s.exec(argument)!;
    const value = (): string => this.value(attached, `missing argument for --${name}`);
    const feature = /^(enable|disable)(?:-(.+))?$/.exec(name);
    this.checkAllowed(argument);
    if (feature !== null) this.setFeatures(feature[2] ?? value(), feature[1]);
    else if (name === "help" || name === "version" || name === "copyright") options.information = name;
    else if (name === "dump") this.setDumps(value());
    else if (name === "verbose") options.verbose = options.needsScript = true;
    else if (name === "debug" && attached === undefined) options.debug = options.verbose = true;
    else if (name === "encoding") this.setEncodings(value(), "--encoding");
    else if (name === "external-encoding") this.setEncoding("external", value());
    else if (name === "internal-encoding") this.setEncoding("internal", value());
    else if (name === "backtrace-limit")
      options.backtraceLimit = this.count(value(), -1, "wrong limit for backtrace length");
    else if (name === "ractor-workers")
      options.ractorWorkers = this.count(value(), 0, "wrong number of Ractor workers");
    else if (name === "stress") options.stress = true;
    else if (name === "jit-verbose") options.jit.verbose = true;
    else if (name === "jit-stats") options.jit.stats = true;
    else if (name === "jit-save-temps") options.jit.saveTemps = attached || null;
    else if (name === "jit-call-threshold") options.jit.callThreshold = this.count(value(), 1, "wrong call threshold");
    // CRuby's switches for its own JITs and parsers are accepted, so that scripts which pass them still run.
    else if (!/^([yz]?jit(-.*)?|parser|debug(-.*)?)$/.test(name)) {
      throw new UsageError(`invalid option ${argument}  (-h will show valid options)`);
    }
  }
}

/** Where RUBYOPT and the command line disagree, the command line wins. */
export function parseOptions(args: readonly string[], rubyopt: string): Options {
  const options = new Options();
  options.operands = new Parser(options, args, false).parse();
  if (options.features.get("rubyopt") === false || rubyopt.trim() === "") return options;
  const inherited = new Options();
  const words = rubyopt.trim().split(/\s+/);
  new Parser(inherited, [words[0].replace(/^-?/, "-"), ...words.slice(1)], true).parse();
  options.includes.push(...inherited.includes);
  options.requires.push(...inherited.requires);
  options.notices.push(...inherited.notices);
  if (options.verbose === undefined) options.verbose = inherited.verbose;
  options.debug ||= inherited.debug;
  options.stress ||= inherited.stress;
  options.showsVersion ||= inherited.showsVersion;
  options.backtraceLimit ??= inherited.backtraceLimit;
  options.ractorWorkers ??= inherited.ractorWorkers;
  Object.assign(options.jit, { ...inherited.jit, ...options.jit });
  Object.assign(options.encodings, { ...inherited.encodings, ...options.encodings });
  for (const table of ["warnings", "features"] as const) {
    for (const [name, on] of inherited[table]) if (!options[table].has(name)) options[table].set(name, on);
  }
  return options;
}

/** Applies the switches that follow the interpreter's name. */
export function parseShebang(options: Options, line: string): void {
  const switches = /(?:ruby|rutile)\S*\s+(-.*)/.exec(line)?.[1];
  if (switches !== undefined) new Parser(options, switches.trim().split(/\s+/), false).parse();
}
