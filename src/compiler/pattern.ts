import { CallFlag } from "../bytecode/instruction.ts";
import type {
  ArrayPatternNode,
  AssocNode,
  FindPatternNode,
  HashPatternNode,
  Node,
  SymbolNode,
} from "../syntax/generated/nodes.ts";
import { Label } from "./assembler.ts";
import { branchOn } from "./conditional.ts";
import { builtinClass, putLiteral, symbol, symbolName, text } from "./literal.ts";
import { assignTop } from "./multiple-assignment.ts";
import type { Local, Scope } from "./scope.ts";
import { send, sendToCore } from "./send.ts";
import { compileReadOnlyValue } from "./string.ts";

/** A value held in a hidden local, an Integer, or a Symbol's name. */
type Operand = Local | number | string;

export interface Subject {
  readonly value: Local;
  /** Shares `deconstruct` among a `case`'s patterns: nil until it is tried, then its Array, or false if there is none. */
  readonly deconstructed?: Local;
}

/** Emits tests that fall through on a match and otherwise jump to `failed`, leaving the stack as it was. */
export class PatternCompiler {
  private readonly scope: Scope;
  /** Where a lone pattern records why it failed: an Array of a format and its values. */
  private readonly reason: Local | null;

  constructor(scope: Scope, reason: Local | null) {
    this.scope = scope;
    this.reason = reason;
  }

  match(pattern: Node, subject: Subject, failed: Label): void {
    const { scope } = this;
    switch (pattern.type) {
      case "LocalVariableTarget":
        this.push(subject.value);
        return assignTop(scope, pattern);
      case "Implicit":
        return this.match(pattern.value, subject, failed);
      case "Parentheses":
        return this.match(pattern.body!, subject, failed);
      case "Statements":
        return this.match(pattern.body[0], subject, failed);
      case "CapturePattern":
        this.match(pattern.value, subject, failed);
        return this.match(pattern.target, subject, failed);
      case "If":
      case "Unless":
        this.match(pattern.statements!, subject, failed);
        return this.expect(failed, ["guard clause does not return true"], (passed, target) =>
          branchOn(scope, pattern.predicate, passed === (pattern.type === "If"), target),
        );
      case "AlternationPattern": {
        const [second, matched] = [new Label(), new Label()];
        this.match(pattern.left, subject, second);
        scope.jump(matched);
        scope.place(second);
        this.match(pattern.right, subject, failed);
        scope.place(matched);
        return;
      }
      case "ArrayPattern":
      case "FindPattern":
      case "HashPattern":
        if (pattern.constant) this.matchValue(pattern.constant, subject.value, failed);
        return scope.withTemporary((parts) => {
          if (pattern.type === "HashPattern") return this.matchHash(pattern, subject.value, parts, failed);
          this.deconstruct(subject, parts, failed);
          if (pattern.type === "ArrayPattern") this.matchArray(pattern, parts, failed);
          else scope.withTemporary((index) => this.find(pattern, parts, index, failed));
        });
      case "PinnedVariable":
        return this.matchValue(pattern.variable, subject.value, failed);
      case "PinnedExpression":
        return this.matchValue(pattern.expression, subject.value, failed);
      default:
        return this.matchValue(pattern, subject.value, failed);
    }
  }

  private push(operand: Operand): void {
    if (typeof operand === "object") this.scope.emit("getlocal", operand);
    else putLiteral(this.scope, typeof operand === "string" ? symbol(operand) : operand);
  }

  private call(receiver: Local, name: string, ...operands: Operand[]): void {
    this.push(receiver);
    this.callTop(name, ...operands);
  }

  private callTop(name: string, ...operands: Operand[]): void {
    for (const operand of operands) this.push(operand);
    send(this.scope, name, operands.length);
  }

  /** Fails with a reason unless a test passes. By default the test is the popped top of the stack. */
  private expect(
    failed: Label,
    [format, ...values]: [string, ...Operand[]],
    branch = (passed: boolean, target: Label): void => this.scope.branch(passed ? "branchif" : "branchunless", target),
  ): void {
    const { scope, reason } = this;
    if (!reason) return branch(false, failed);
    const passed = new Label();
    branch(true, passed);
    putLiteral(scope, text(format));
    for (const value of values) this.push(value);
    scope.emit("newarray", { count: values.length + 1 });
    scope.emit("setlocal", reason);
    scope.jump(failed);
    scope.place(passed);
  }

  private matchValue(node: Node, value: Local, failed: Label): void {
    const { scope } = this;
    compileReadOnlyValue(scope, node);
    scope.withTemporary((pattern) => {
      if (this.reason) {
        scope.emit("dup");
        scope.emit("setlocal", pattern);
      }
      this.push(value);
      send(scope, "===", 1, CallFlag.FCALL);
      this.expect(failed, ["%p === %p does not return true", pattern, value]);
    });
  }

  /** Matches the popped top of the stack. */
  private matchTop(pattern: Node, failed: Label): void {
    const inner = pattern.type === "Implicit" ? pattern.value : pattern;
    if (inner.type === "LocalVariableTarget") return assignTop(this.scope, inner);
    this.scope.withTemporary((value) => {
      this.scope.emit("setlocal", value);
      this.match(inner, { value }, failed);
    });
  }

  private requireType(value: Local, type: "array" | "hash", message: string): void {
    const { scope } = this;
    const valid = new Label();
    this.push(value);
    scope.emit("checktype", { type });
    scope.branch("branchif", valid);
    sendToCore(scope, "core#raise", () => {
      putLiteral(scope, builtinClass("TypeError"));
      putLiteral(scope, text(message));
    });
    scope.emit("pop");
    scope.place(valid);
  }

  private deconstruct({ value, deconstructed }: Subject, array: Local, failed: Label): void {
    const { scope } = this;
    const [untried, known] = [new Label(), new Label()];
    const result = deconstructed ?? array;
    if (deconstructed) {
      this.push(deconstructed);
      scope.branch("branchnil", untried);
      this.push(deconstructed);
      scope.branch("branchif", known);
      scope.jump(failed);
      scope.place(untried);
      putLiteral(scope, false);
      scope.emit("setlocal", deconstructed);
    }
    this.call(value, "respond_to?", "deconstruct");
    this.expect(failed, ["%p does not respond to #deconstruct", value]);
    this.call(value, "deconstruct");
    scope.emit("setlocal", result);
    this.requireType(result, "array", "deconstruct must return Array");
    if (!deconstructed) return;
    scope.place(known);
    this.push(deconstructed);
    scope.emit("setlocal", array);
  }

  /** Runs `body` with the Array's length in a local, once that is known to be enough. */
  private withLength(
    array: Local,
    minimum: number,
    exact: boolean,
    failed: Label,
    body: (length: Local) => void,
  ): void {
    this.scope.withTemporary((length) => {
      this.call(array, "length");
      this.scope.emit("setlocal", length);
      this.call(length, exact ? "==" : ">=", minimum);
      this.expect(failed, [`%p length mismatch (given %p, expected %p${exact ? "" : "+"})`, array, length, minimum]);
      body(length);
    });
  }

  /** Binds a named splat to a slice, whose start and length `pushBounds` pushes. */
  private bindSlice(splat: Node | null, array: Local, pushBounds: () => void): void {
    if (splat?.type !== "Splat" || !splat.expression) return;
    this.push(array);
    pushBounds();
    send(this.scope, "[]", 2);
    assignTop(this.scope, splat.expression);
  }

  private matchArray({ requireds, rest, posts }: ArrayPatternNode, array: Local, failed: Label): void {
    const minimum = requireds.length + posts.length;
    this.withLength(array, minimum, rest === null, failed, (length) => {
      requireds.forEach((element, index) => {
        this.call(array, "[]", index);
        this.matchTop(element, failed);
      });
      this.bindSlice(rest, array, () => {
        this.push(requireds.length);
        this.call(length, "-", minimum);
      });
      posts.forEach((element, index) => {
        this.push(array);
        this.call(length, "-", posts.length - index);
        send(this.scope, "[]", 1);
        this.matchTop(element, failed);
      });
    });
  }

  private find({ left, requireds, right }: FindPatternNode, array: Local, index: Local, failed: Label): void {
    const { scope } = this;
    this.withLength(array, requireds.length, false, failed, (length) => {
      const [advance, found] = [new Label(), new Label()];
      this.push(0);
      scope.emit("setlocal", index);
      const header = scope.place(new Label());
      this.call(index, "+", requireds.length);
      this.callTop("<=", length);
      this.expect(failed, ["%p does not match to find pattern", array]);
      requireds.forEach((element, offset) => {
        this.push(array);
        this.call(index, "+", offset);
        send(scope, "[]", 1);
        this.matchTop(element, advance);
      });
      scope.jump(found);
      scope.place(advance);
      this.call(index, "+", 1);
      scope.emit("setlocal", index);
      scope.jump(header);
      scope.place(found);
      this.bindSlice(left, array, () => {
        this.push(0);
        this.push(index);
      });
      this.bindSlice(right, array, () => {
        this.call(index, "+", requireds.length);
        this.push(length);
      });
    });
  }

  private matchHash({ elements, rest }: HashPatternNode, value: Local, hash: Local, failed: Label): void {
    const { scope } = this;
    const pairs = elements as AssocNode[];
    const keys = pairs.map(({ key }) => symbolName(scope, key as SymbolNode));
    const restTarget = rest?.type === "AssocSplat" ? rest.value : null;
    const consumesKeys = restTarget !== null || rest?.type === "NoKeywordsParameter";
    this.call(value, "respond_to?", "deconstruct_keys");
    this.expect(failed, ["%p does not respond to #deconstruct_keys", value]);
    this.push(value);
    if (consumesKeys || (keys.length === 0 && !rest)) scope.emit("putnil");
    else scope.emit("duparray", { values: keys.map(symbol) });
    send(scope, "deconstruct_keys", 1);
    scope.emit("setlocal", hash);
    this.requireType(hash, "hash", "deconstruct_keys must return Hash");
    if (consumesKeys) {
      this.call(hash, "dup");
      scope.emit("setlocal", hash);
    }
    keys.forEach((key, index) => {
      this.call(hash, "key?", key);
      this.expect(failed, ["key not found: %p", key, hash]);
      this.call(hash, consumesKeys ? "delete" : "[]", key);
      this.matchTop(pairs[index].value, failed);
    });
    if (restTarget) {
      this.push(hash);
      assignTop(scope, restTarget);
    } else if (rest ? consumesKeys : keys.length === 0) {
      this.call(hash, "empty?");
      this.expect(failed, [keys.length > 0 ? "rest of %p is not empty" : "%p is not empty", hash]);
    }
  }
}
