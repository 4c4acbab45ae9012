import { Visitor } from "rolldown/utils";
import type { Module } from "./module.ts";

interface Callable {
  readonly generator: boolean;
  readonly returnType?: { readonly start: number; readonly end: number } | null;
}

/** A Task that is only called does nothing, and a dropped Result may be UNWIND, which loses a thread's frames. */
function mustBeUsed(module: Module, { generator, returnType }: Callable): boolean {
  const annotation = returnType ? module.text.slice(returnType.start, returnType.end) : "";
  return generator || /^: (Task|Result|Outcome)\b/.test(annotation);
}

function visit(module: Module, visitor: ConstructorParameters<typeof Visitor>[0]): void {
  new Visitor(visitor).visit({ type: "Program", body: module.statements } as Parameters<Visitor["visit"]>[0]);
}

/** Finds calls whose Task or Result is thrown away. A method counts when all the methods of its name give one. */
export function droppedTasks(modules: readonly Module[]): string[] {
  const functions = new Set<string>();
  const methods = new Map<string, boolean>();
  for (const module of modules) {
    visit(module, {
      FunctionDeclaration(node) {
        if (mustBeUsed(module, node)) functions.add(`${module.path}#${node.id?.name}`);
      },
      MethodDefinition({ key, value }) {
        if (key.type !== "Identifier" || key.name in Array.prototype || key.name in Map.prototype || key.name === "add")
          return;
        methods.set(key.name, mustBeUsed(module, value) && methods.get(key.name) !== false);
      },
    });
  }
  return modules.flatMap((module) => {
    const problems: string[] = [];
    const imported = new Map<string, string>();
    visit(module, {
      ImportDeclaration({ specifiers, source }) {
        for (const specifier of specifiers) {
          if (specifier.type !== "ImportSpecifier" || specifier.imported.type !== "Identifier") continue;
          imported.set(specifier.local.name, `${module.resolve(source.value)}#${specifier.imported.name}`);
        }
      },
      ExpressionStatement({ expression }) {
        if (expression.type !== "CallExpression") return;
        const { callee } = expression;
        const isDropped =
          callee.type === "Identifier"
            ? functions.has(imported.get(callee.name) ?? `${module.path}#${callee.name}`)
            : callee.type === "MemberExpression" &&
              callee.property.type === "Identifier" &&
              methods.get(callee.property.name);
        if (isDropped)
          problems.push(module.problemAt(expression.start, "this Task or Result must be yielded or returned"));
      },
    });
    return problems;
  });
}
