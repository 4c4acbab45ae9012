import type { PreludeMethod as PreludeSource, PreludeModule } from "../bytecode/prelude.ts";
import { newClass, newModule } from "../object/allocation.ts";
import { applyChange } from "../object/class-change.ts";
import { singletonClassOf } from "../object/class-of.ts";
import type { ConstantEntry } from "../object/constant-entry.ts";
import { constantEntry } from "../object/constant-entry.ts";
import type { MethodBody, MethodEntry, MethodRow, Visibility } from "../object/method-entry.ts";
import type { Allocator, RClass, RModule } from "../object/module.ts";
import type { Outcome } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { classes, moduleNamed, world } from "../object/world.ts";
import { young } from "../object/young.ts";
import { PreludeMethod, aliasedBodies } from "./method-bodies.ts";
import { type NativeBody, NativeMethod, type NativeOptions } from "./native-method.ts";
import type { ArgumentsOf, Parameter } from "./parameters.ts";
import { perVM, vm } from "./state.ts";

type Names = string | readonly string[];
type Parameters = readonly Parameter<unknown>[];
type Body<Self, P extends Parameters> = (self: Self, ...args: ArgumentsOf<P>) => Outcome;

interface MethodDeclaration {
  readonly names: Names;
  readonly visibility: Visibility;
  readonly parameters: Parameters;
  /** A function, a prelude method's JSON, or null to undefine. */
  readonly body: NativeBody | string | null;
  readonly options?: NativeOptions;
  /** Disposable VMs, which have a process to themselves, share one. */
  reusable?: NativeMethod;
}

export interface ModuleOptions {
  /** Object by default. */
  readonly superclass?: string;
  readonly includes?: readonly string[];
  /** Inherited by default. Null forbids allocation. */
  readonly allocate?: Allocator | null;
  /** Known to `classNamed` but to no constant. */
  readonly hidden?: boolean;
}

/** The builtin parts of one module, declared once for the process. Several files may add to it. */
export class ModuleDeclaration<Self> {
  options: ModuleOptions = {};
  readonly instanceMethods: MethodDeclaration[] = [];
  readonly singletonMethods: MethodDeclaration[] = [];
  readonly constants: { name: string; create: () => Value; isPrivate: boolean }[] = [];
  readonly name: string;
  readonly kind: "class" | "module";

  constructor(name: string, kind: "class" | "module") {
    this.name = name;
    this.kind = kind;
  }

  /** Further names are aliases. `initialize` and its kin are private. */
  method<const P extends Parameters>(names: Names, parameters: P, body: Body<Self, P>, options?: NativeOptions): void {
    this.instanceMethods.push({ names, visibility: "public", parameters, body: body as NativeBody, options });
  }

  privateMethod<const P extends Parameters>(
    names: Names,
    parameters: P,
    body: Body<Self, P>,
    options?: NativeOptions,
  ): void {
    this.instanceMethods.push({ names, visibility: "private", parameters, body: body as NativeBody, options });
  }

  /** `self` is an RModule when the declaration is a module's. */
  singletonMethod<const P extends Parameters>(
    names: Names,
    parameters: P,
    body: Body<RClass, P>,
    options?: NativeOptions,
  ): void {
    this.singletonMethods.push({ names, visibility: "public", parameters, body: body as NativeBody, options });
  }

  privateSingletonMethod<const P extends Parameters>(names: Names, parameters: P, body: Body<RClass, P>): void {
    this.singletonMethods.push({ names, visibility: "private", parameters, body: body as NativeBody });
  }

  moduleFunction<const P extends Parameters>(
    names: Names,
    parameters: P,
    body: Body<Value, P>,
    options?: NativeOptions,
  ): void {
    this.privateMethod(names, parameters, body as Body<Self, P>, options);
    // A stand-in shows as one builtin in backtraces, so it cannot serve both.
    this.singletonMethod(names, parameters, body, options?.standIn ? undefined : options);
  }

  undefine(...names: string[]): void {
    this.instanceMethods.push({ names, visibility: "public", parameters: [], body: null });
  }

  undefineSingleton(...names: string[]): void {
    this.singletonMethods.push({ names, visibility: "public", parameters: [], body: null });
  }

  /** The value is made when the constant is first read. */
  constant(name: string, create: () => Value, isPrivate: boolean = false): void {
    this.constants.push({ name, create, isPrivate });
  }

  prelude({ name, aliases, placement, sequence }: PreludeSource): void {
    const method = { names: [name, ...aliases], parameters: [], body: sequence };
    if (placement === "singleton" || placement === "module_function" || placement === "private_singleton") {
      this.singletonMethods.push({ ...method, visibility: placement === "private_singleton" ? "private" : "public" });
    }
    if (placement !== "singleton" && placement !== "private_singleton") {
      this.instanceMethods.push({ ...method, visibility: placement === "module_function" ? "private" : placement });
    }
  }
}

/** Modules that are installed together: the core, or the native half of one standard library. */
export class Library {
  private readonly modules: Map<string, ModuleDeclaration<unknown>> = new Map();
  private nesting: Map<string, (readonly [string, () => RModule])[]> | null = null;
  private readonly setups: (() => void)[] = [];

  /** Declares a class, or reopens it. `name` is the full one, such as `Thread::Queue`. */
  class<Self = Value>(name: string, options?: ModuleOptions): ModuleDeclaration<Self> {
    return this.declare(name, "class", options);
  }

  module<Self = Value>(name: string, options?: ModuleOptions): ModuleDeclaration<Self> {
    return this.declare(name, "module", options);
  }

  /** Runs in each VM once the modules exist. */
  setup(action: () => void): void {
    this.setups.push(action);
  }

  addPrelude(modules: readonly PreludeModule[]): void {
    for (const { name, kind, superclass, includes, methods } of modules) {
      const declaration = this.declare(name, kind, superclass === null ? { includes } : { superclass, includes });
      for (const method of methods) declaration.prelude(method);
    }
  }

  /** Installs into the running VM. Each worker installs a library for itself, so none of this is replicated. */
  install(): void {
    const replicator = world.replicator;
    world.replicator = null;
    const installed = new Set<string>();
    const defers = this === core && vm.options.disposable;
    if (defers)
      world.installDeferred = young((name) =>
        this.modules.has(name) ? this.installModule(name, installed) : undefined,
      );
    for (const name of defers ? [...world.builtins.keys()] : this.modules.keys()) this.installModule(name, installed);
    for (const action of this.setups) action();
    world.replicator = replicator;
  }

  private declare<Self>(name: string, kind: "class" | "module", options?: ModuleOptions): ModuleDeclaration<Self> {
    let declaration = this.modules.get(name);
    if (declaration === undefined) this.modules.set(name, (declaration = new ModuleDeclaration(name, kind)));
    if (options !== undefined) {
      const includes = [...(declaration.options.includes ?? []), ...(options.includes ?? [])];
      declaration.options = { ...declaration.options, ...options, includes };
    }
    return declaration as ModuleDeclaration<Self>;
  }

  /** The constants that name modules directly inside this one, other than those that every world starts with. */
  private innerModules(outer: string): readonly (readonly [string, () => RModule])[] {
    if (this.nesting === null) {
      this.nesting = new Map();
      for (const { name, options } of this.modules.values()) {
        const [, parent = "Object", inner] = /^(?:(.*)::)?(.*)$/.exec(name)!;
        if (options.hidden || Object.hasOwn(classes, name)) continue;
        this.nesting.set(parent, [...(this.nesting.get(parent) ?? []), [inner, () => moduleNamed(name)]]);
      }
    }
    return this.nesting.get(outer) ?? [];
  }

  private installModule(name: string, installed: Set<string>): RModule {
    const declaration = this.modules.get(name);
    if (declaration === undefined || installed.has(name)) return world.builtins.get(name) ?? programModule(name)!;
    installed.add(name);
    const { superclass, includes, allocate, hidden } = declaration.options;
    const defers = this === core && world.installDeferred !== null;
    const split = name.lastIndexOf("::");
    const shortName = split < 0 ? name : name.slice(split + 2);
    // The library's Ruby half may have opened the module already.
    let target = world.builtins.get(name) ?? (this === core ? undefined : programModule(name));
    if (target === undefined) {
      const base = declaration.kind === "class" ? this.installModule(superclass ?? "Object", installed) : null;
      target = base === null ? newModule() : newClass(base as RClass);
      world.builtins.set(name, target);
      applyChange({ kind: "name", target, name, permanent: true });
      const outer = split < 0 ? classes.Object : this.installModule(name.slice(0, split), installed);
      if (!hidden && !defers)
        applyChange({ kind: "constant", target: outer, name: shortName, entry: constantEntry(target) });
    }
    world.builtins.set(name, target);
    if (defers)
      for (const [inner, create] of this.innerModules(name))
        target.constants.set(inner, new LazyConstant(create, false));
    if (allocate !== undefined) setAllocator(target as RClass, allocate);
    for (const included of includes ?? []) {
      applyChange({ kind: "include", target, module: this.installModule(included, installed) });
    }
    for (const { name: constant, create, isPrivate } of declaration.constants) {
      applyChange({ kind: "constant", target, name: constant, entry: new LazyConstant(create, isPrivate) });
    }
    addMethods(target, `${name}#`, declaration.instanceMethods, this === core);
    if (declaration.singletonMethods.length > 0) {
      addMethods(singletonClassOf(target), `${name}.`, declaration.singletonMethods, this === core);
    }
    return target;
  }
}

/** Subclasses that exist already inherit it, unless they have their own. */
function setAllocator(klass: RClass, allocator: RClass["allocator"]): void {
  const previous = klass.allocator;
  klass.allocator = allocator;
  klass.instanceShape = null;
  for (const heir of klass.liveHeirs() as RClass[]) {
    if (!heir.isSingleton && heir.allocator === previous) setAllocator(heir, allocator);
  }
}

function programModule(name: string): RModule | undefined {
  const step = (outer: RModule | undefined, part: string): RModule | undefined =>
    outer?.constants.get(part)?.value as RModule | undefined;
  return name.split("::").reduce(step, classes.Object);
}

class LazyConstant implements ConstantEntry {
  readonly pending: null = null;
  readonly deprecated: boolean = false;
  readonly position: null = null;
  readonly isPrivate: boolean;
  private readonly create: () => Value;
  private created: Value | undefined = undefined;

  constructor(create: () => Value, isPrivate: boolean) {
    this.create = create;
    this.isPrivate = isPrivate;
  }

  get value(): Value {
    return this.created === undefined ? (this.created = this.create()) : this.created;
  }
}

export const ALWAYS_PRIVATE: ReadonlySet<string> = new Set([
  "initialize",
  "initialize_copy",
  "initialize_clone",
  "initialize_dup",
  "respond_to_missing?",
]);

/** Integer's builtins as they were at the start. */
export const builtinIntegerMethods = perVM(() => new Map<string, MethodEntry>());

function addMethods(owner: RModule, prefix: string, declarations: readonly MethodDeclaration[], lazily: boolean): void {
  const forEachRow = (add: (name: string, row: MethodRow) => void): void => {
    for (const declaration of declarations) {
      const { names, visibility, parameters, body } = declaration;
      const all = typeof names === "string" ? [names] : names;
      let shared: MethodBody | null = null;
      if (typeof body === "string") shared = new PreludeMethod(body, { owner, name: all[0], occurrence: 0 });
      else if (body !== null)
        shared =
          declaration.reusable ?? new NativeMethod(prefix + all[0], all[0], parameters, body, declaration.options);
      if (vm.options.disposable && shared instanceof NativeMethod) declaration.reusable = shared;
      if (shared !== null && all[1] === all[0]) aliasedBodies.add(shared);
      for (const name of all) {
        const effective = ALWAYS_PRIVATE.has(name) ? "private" : visibility;
        add(
          name,
          shared === null
            ? { body: "undefined" }
            : { name, originalName: name, owner, visibility: effective, body: shared },
        );
      }
    }
  };
  if (!lazily) {
    forEachRow((name, row) => applyChange({ kind: "method", target: owner, name, row }));
    return;
  }
  owner.populate = young((table) =>
    forEachRow((name, row) => {
      table.set(name, row);
      if (typeof row.body !== "object") return;
      if (row.body.usesCell) world.cellMethodNames.add(name);
      if (owner === classes.Integer && !/\w/.test(name)) builtinIntegerMethods().set(name, row as MethodEntry);
    }),
  );
}

/** The classes that every program has. */
export const core = new Library();

/** Private helpers of the prelude (`Primitive.name`) and of compiled code (`core#name`). Backtraces omit them. */
export const primitives = core.class("%Primitive", { hidden: true });

const extensions = new Map<string, { declare: (library: Library) => void; requires: readonly string[] }>();

/** Declares what `require feature` installs, where CRuby would load `feature.so`. `declare` runs only then, once for all VMs. */
export function defineExtension(
  feature: string,
  declare: (library: Library) => void,
  requires: readonly string[] = [],
): void {
  extensions.set(feature, { declare, requires });
}

/** The Ruby files that an extension loads before it is installed. */
export function extensionRequirements(feature: string): readonly string[] {
  return extensions.get(feature)!.requires;
}

export function hasExtension(feature: string): boolean {
  return extensions.has(feature);
}

const declaredExtensions = new Map<string, Library>();
const installedExtensions = perVM(() => new Set<string>());

/** Does nothing the second time. Call it from a Task, as it changes classes. */
export function installExtension(feature: string): void {
  if (installedExtensions().has(feature)) return;
  installedExtensions().add(feature);
  world.replicator?.installing(feature);
  let library = declaredExtensions.get(feature);
  if (library === undefined) {
    declaredExtensions.set(feature, (library = new Library()));
    extensions.get(feature)!.declare(library);
  }
  library.install();
}
