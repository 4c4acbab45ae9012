/** A method of the prelude. Its sequence stays JSON text until the method is first used. */
export interface PreludeMethod {
  readonly name: string;
  readonly aliases: readonly string[];
  /** A module function is both a private instance method and a singleton method. */
  readonly placement: "public" | "private" | "protected" | "singleton" | "private_singleton" | "module_function";
  readonly sequence: string;
}

/** What the build extracts from one `class` or `module` of the prelude, which is declared and never run. */
export interface PreludeModule {
  /** The full name, such as `Enumerator::Lazy`. */
  readonly name: string;
  readonly kind: "class" | "module";
  /** The full name of the superclass, where the source gives one. */
  readonly superclass: string | null;
  readonly includes: readonly string[];
  readonly methods: readonly PreludeMethod[];
}
