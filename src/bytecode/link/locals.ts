import { type Bytecode, type BytecodeKind, isForwarder, isHandler, keywordBitsIndex } from "../bytecode.ts";

/** Where linking has put one body's locals. A handler's `$!` is among those of the body that it protects. */
export interface LocalScope {
  readonly kind: BytecodeKind;
  readonly name: string;
  readonly locals: readonly string[];
  /** Each local's index after linking. */
  readonly slots: readonly number[];
  readonly parent: LocalScope | null;
}

/** The locals of a linked body, to which linking adds hidden ones. */
export class LocalTable {
  readonly names: string[];
  readonly scope: LocalScope;
  private hidden: Map<string, number> | null = null;

  constructor(bytecode: Bytecode, parent: LocalScope | null) {
    const { kind, name, locals } = bytecode;
    const bits = keywordBitsIndex(bytecode.parameters);
    let slots: number[];
    if (isForwarder(bytecode)) {
      this.names = ["*", "**", "&", ...locals.slice(1)];
      slots = locals.map((_, index) => (index === 0 ? 0 : index + 2));
    } else {
      this.names = locals.filter((_, index) => index !== bits);
      slots = locals.map((_, index) => (bits < 0 || index < bits ? index : index - 1));
    }
    this.scope = { kind, name, locals, slots, parent };
  }

  /** The same name always gives the same local. */
  hiddenSlot(name: string): number {
    this.hidden ??= new Map();
    if (!this.hidden.has(name)) this.hidden.set(name, this.names.push(`%${name}`) - 1);
    return this.hidden.get(name)!;
  }
}

/** Beyond the outermost scope are the running frames around an eval, which were linked before it was compiled. */
export function linkedLocal(innermost: LocalScope, index: number, level: number): { index: number; level: number } {
  let scope: LocalScope | null = innermost;
  let handlers = 0;
  for (let passed = 0; passed < level && scope !== null; passed++) {
    if (isHandler(scope.kind)) handlers++;
    scope = scope.parent;
  }
  return { index: scope === null ? index : scope.slots[index], level: level - handlers };
}

/** The method, class body or file that a scope is part of, and how many levels out it is. */
export function homeScope(innermost: LocalScope): { scope: LocalScope; level: number } {
  let scope = innermost;
  let level = 0;
  for (; scope.parent !== null; scope = scope.parent) level++;
  return { scope, level };
}
