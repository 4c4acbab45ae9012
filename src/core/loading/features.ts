import { standardLibraryDirectory } from "../../host/assets.ts";
import { absolutePath, fileKind, realPath } from "../../host/files.ts";
import { RArray } from "../../object/array.ts";
import { argumentError, checkFrozen } from "../../object/errors.ts";
import { freeze } from "../../object/instance-variables.ts";
import type { Task } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { checkSend, toStr } from "../../vm/conversion.ts";
import { hasExtension } from "../../vm/library.ts";
import { perVM } from "../../vm/state.ts";

// Which file a feature's name means, and whether it has been loaded.

const BUILT_IN = [
  "enumerator.so",
  "thread.rb",
  "fiber.so",
  "rational.so",
  "complex.so",
  "pathname.so",
  "ruby2_keywords.rb",
  "set.rb",
];
const NEEDS_CLEANING = /(^|\/)\.\.?(\/|$)|\/(\/|$)/;
const NATIVE_SUFFIX = /\.(so|o|bundle)$/;

/** `$LOADED_FEATURES`, with an index. Until a program has seen the Array, nothing can have changed it. */
class LoadedFeatures {
  private readonly list: RArray = new RArray(BUILT_IN.map((name) => freeze(newString(name))));
  private isExposed: boolean = false;
  private indexed: Value[] = [];
  private names: Set<string> = new Set();
  /** The real path of each file that was loaded through a symbolic link. */
  private readonly realPaths: Map<string, string> = new Map();

  constructor() {
    this.reindex();
  }

  expose(): RArray {
    this.isExposed = true;
    return this.list;
  }

  /** The names as they are now, with real paths among them. */
  current(): ReadonlySet<string> {
    const { elements } = this.list;
    const isStale = (): boolean =>
      elements.length !== this.indexed.length || elements.some((element, index) => element !== this.indexed[index]);
    if (this.isExposed && isStale()) this.reindex();
    return this.names;
  }

  add(path: string, real: string): void {
    checkFrozen(this.list);
    const entry = freeze(newString(path));
    this.current();
    this.list.elements.push(entry);
    this.indexed.push(entry);
    this.names.add(path).add(real);
    if (real !== path) this.realPaths.set(path, real);
  }

  private reindex(): void {
    this.indexed = [...this.list.elements];
    const names = this.indexed.flatMap((element) => (element instanceof RString ? [element.text] : []));
    this.names = new Set(names.flatMap((name) => [name, this.realPaths.get(name) ?? name]));
  }
}

export const loadedFeatures = perVM(() => new LoadedFeatures());

/** `$LOAD_PATH` */
export const loadPath = perVM(() => new RArray([newString(standardLibraryDirectory())]));

export function* pathText(value: Value): Task<string> {
  const { text } = yield* toStr(value instanceof RString ? value : ((yield* checkSend(value, "to_path")) ?? value));
  if (text.includes("\0")) throw argumentError("path name contains null byte");
  return text;
}

const realDirectories = perVM(() => new Map<string, string>());

function realDirectory(given: string): string {
  const known = realDirectories();
  const path = known.has(given) ? given : absolutePath(given);
  const real = known.get(path) ?? realPath(path);
  if (real !== null) known.set(path, real);
  return real ?? path;
}

/** The directories in which `name` is looked for. */
export function* searchDirectories(name: string): Task<string[]> {
  const directories: string[] = [];
  if (isExplicitPath(name)) return directories;
  for (const entry of loadPath().elements.slice()) {
    const text = entry instanceof RString && realDirectories().has(entry.text) ? entry.text : yield* pathText(entry);
    directories.push(realDirectory(text));
  }
  return directories;
}

/** The same for code that cannot call Ruby, which passes over entries that are not Strings. */
export function plainDirectories(): string[] {
  return loadPath().elements.flatMap((entry) => (entry instanceof RString ? [realDirectory(entry.text)] : []));
}

/** Whether the name says where its file is, so that the load path plays no part. */
export function isExplicitPath(name: string): boolean {
  return /^(\/|~|\.\.?\/)/.test(name);
}

/** Every path that `name` could mean. */
export function candidates(name: string, directories: readonly string[]): string[] {
  const isClean = !NEEDS_CLEANING.test(name);
  if (isExplicitPath(name)) return [isClean && name.startsWith("/") ? name : absolutePath(name)];
  return directories.map((directory) =>
    isClean && directory !== "/" ? `${directory}/${name}` : absolutePath(`${directory}/${name}`),
  );
}

export function isLoadable(path: string): boolean {
  const kind = fileKind(path);
  return kind !== null && kind !== "directory";
}

export interface Feature {
  readonly kind: "rb" | "so";
  /** What `$LOADED_FEATURES` has for it. */
  readonly path: string;
  /** Known for a Ruby file that has yet to be loaded. */
  readonly realPath?: string;
  readonly isLoaded: boolean;
}

/** A Ruby file anywhere in the load path comes before an extension. */
export function findFeature(name: string, directories: readonly string[]): Feature | null {
  const loaded = loadedFeatures().current();
  if (!NATIVE_SUFFIX.test(name)) {
    const file = name.endsWith(".rb") ? name : `${name}.rb`;
    const paths = candidates(file, directories);
    const known = [file, ...paths].find((path) => loaded.has(path));
    if (known !== undefined) return { kind: "rb", path: known, isLoaded: true };
    const path = paths.find(isLoadable);
    if (path !== undefined) {
      const real = realPath(path) ?? path;
      return { kind: "rb", path, realPath: real, isLoaded: loaded.has(real) };
    }
  }
  const stem = name.replace(NATIVE_SUFFIX, "");
  const path = `${stem}.so`;
  const isLoaded = loaded.has(path) || loaded.has(name);
  return isLoaded || hasExtension(stem) ? { kind: "so", path, isLoaded } : null;
}
