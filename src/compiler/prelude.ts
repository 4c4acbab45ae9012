import type { PreludeMethod, PreludeModule } from "../bytecode/prelude.ts";
import { describeErrors } from "../syntax/errors.ts";
import type { CallNode, ClassNode, DefNode, ModuleNode, Node } from "../syntax/generated/nodes.ts";
import { parse } from "../syntax/parse.ts";
import { fileContext } from "./compile.ts";
import { compileMethod } from "./definition.ts";
import { symbolName } from "./literal.ts";
import { CompileError, Scope } from "./scope.ts";

type Placement = PreludeMethod["placement"];

interface Method extends PreludeMethod {
  readonly aliases: string[];
}

interface Declaration extends PreludeModule {
  readonly includes: string[];
  readonly methods: Method[];
}

/** The state of one `class`, `module` or `class << self` body. */
interface Body {
  readonly module: Declaration;
  readonly singleton: boolean;
  placement: Placement;
}

const INSTANCE_PLACEMENTS: Record<string, Placement | undefined> = {
  public: "public",
  private: "private",
  protected: "protected",
  module_function: "module_function",
  private_class_method: "private_singleton",
};
const SINGLETON_PLACEMENTS: Record<string, Placement | undefined> = {
  public: "singleton",
  private: "private_singleton",
};

function statementsOf(body: Node | null): readonly Node[] {
  return body?.type === "Statements" ? body.body : body ? [body] : [];
}

function isSingleton(placement: Placement): boolean {
  return placement.endsWith("singleton");
}

/** Reads the declarations of a prelude file, which is never run. */
class PreludeReader {
  readonly modules: Declaration[] = [];
  private readonly scope: Scope;

  constructor(scope: Scope) {
    this.scope = scope;
  }

  module(node: Node, prefix: string): void {
    if (node.type !== "Class" && node.type !== "Module")
      this.reject(node, "only classes and modules may be at the top");
    const module: Declaration = {
      name: prefix + this.constantName(node.constantPath),
      kind: node.type === "Class" ? "class" : "module",
      superclass: this.superclassName(node),
      includes: [],
      methods: [],
    };
    this.modules.push(module);
    this.body(node.body, { module, singleton: false, placement: "public" });
  }

  private reject(node: Node, problem: string): never {
    throw new CompileError(this.scope.file.source.lineAt(node.start), problem);
  }

  private superclassName(node: ClassNode | ModuleNode): string | null {
    return node.type === "Class" && node.superclass ? this.constantName(node.superclass) : null;
  }

  private constantName(node: Node): string {
    if (node.type === "ConstantRead") return node.name;
    if (node.type !== "ConstantPath") this.reject(node, "expected a constant");
    return node.parent ? `${this.constantName(node.parent)}::${node.name}` : node.name!;
  }

  private body(statements: Node | null, body: Body): void {
    for (const node of statementsOf(statements)) {
      if (node.type === "Def") this.method(node, body, node.receiver ? "singleton" : body.placement);
      else if (node.type === "AliasMethod") this.alias(node.newName, node.oldName, body);
      else if (node.type === "Call" && !node.receiver && !node.block) this.directive(node, body);
      else if (node.type === "Class" || node.type === "Module") this.module(node, `${body.module.name}::`);
      else if (node.type === "SingletonClass" && node.expression.type === "Self" && !body.singleton) {
        this.body(node.body, { module: body.module, singleton: true, placement: "singleton" });
      } else this.reject(node, "the prelude is declared and never run, so this statement cannot be here");
    }
  }

  private directive(node: CallNode, body: Body): void {
    const args = node.args?.args ?? [];
    const placement = (body.singleton ? SINGLETON_PLACEMENTS : INSTANCE_PLACEMENTS)[node.name];
    if (node.name === "alias_method" && args.length === 2) this.alias(args[0], args[1], body);
    else if (node.name === "include" && !body.singleton)
      body.module.includes.push(...args.map((arg) => this.constantName(arg)));
    else if (placement && args.length === 0) body.placement = placement;
    else if (placement && args.length === 1 && args[0].type === "Def") this.method(args[0], body, placement);
    else this.reject(node, `the prelude is declared and never run, so this ${node.name} cannot be here`);
  }

  private method(node: DefNode, body: Body, placement: Placement): void {
    if (node.receiver && (node.receiver.type !== "Self" || body.singleton || !isSingleton(placement))) {
      this.reject(node, "expected a method of this module");
    }
    this.scope.locate(node.start);
    const sequence = JSON.stringify(compileMethod(this.scope, node));
    body.module.methods.push({ name: node.name, aliases: [], placement, sequence });
  }

  private alias(newName: Node, oldName: Node, body: Body): void {
    if (newName.type !== "Symbol" || oldName.type !== "Symbol") this.reject(newName, "expected two symbols");
    const original = symbolName(this.scope, oldName);
    const method = body.module.methods.findLast(
      ({ name, aliases, placement }) =>
        isSingleton(placement) === body.singleton && (name === original || aliases.includes(original)),
    );
    if (!method) this.reject(oldName, `${original} is not defined earlier in this body`);
    method.aliases.push(symbolName(this.scope, newName));
  }
}

/** Extracts a prelude file's modules, outer ones first. Throws an Error that names the line of any fault. */
export function compilePrelude(bytes: Uint8Array, path: string): PreludeModule[] {
  const { source, program, errors } = parse(bytes, {});
  if (!program) throw new Error(describeErrors(path, source, errors).message);
  const file = fileContext(source, { kind: "top", path, realPath: null, builtin: true });
  const reader = new PreludeReader(new Scope(file, "top", null, 1));
  try {
    for (const node of program.statements.body) reader.module(node, "");
  } catch (error) {
    throw error instanceof CompileError ? new Error(`${path}:${error.line}: ${error.message}`) : error;
  }
  return reader.modules;
}
