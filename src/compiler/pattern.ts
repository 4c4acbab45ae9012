import { MatchType } from "../bytecode/bytecode.ts";
import { nameToBytes } from "../encoding/name.ts";
import type {
  ArrayPatternNode,
  AssocNode,
  FindPatternNode,
  HashPatternNode,
  IfNode,
  Node,
  SymbolNode,
  UnlessNode,
} from "../syntax/generated/nodes.ts";
import { compileValue } from "./expression.ts";
import { Label } from "./list.ts";
import { builtinClass, putLiteral, string, symbol, symbolName, text } from "./literal.ts";
import { variableOf } from "./place.ts";
import type { Scope } from "./scope.ts";
import { send, sendToCore } from "./send.ts";

/** How far beneath the subject each slot of a match lies. Only a lone pattern has those after the first. */
export const Slot = { DECONSTRUCTED: 1, REASON: 2, IS_KEY_ERROR: 3, MATCHEE: 4, KEY: 5 } as const;

/** The exits of an Array, find or Hash pattern, which are taken with its parts on top of the stack. */
interface Exits {
  readonly failed: Label;
  readonly wrongType: Label;
}

function namedSplat(node: Node | null): Node | null {
  return node?.type === "Splat" ? node.expression : null;
}

/** Emits tests that pop the top of the stack and jump to one label or another. */
export class PatternCompiler {
  private readonly scope: Scope;
  /** How many values lie beneath the subject. */
  private readonly subject: number;
  /** Whether a test that fails records why. */
  private readonly explains: boolean;

  constructor(scope: Scope, subject: number, explains: boolean) {
    this.scope = scope;
    this.subject = subject;
    this.explains = explains;
  }

  /** With `isSubject` the value is the subject itself, whose `deconstruct` all of a `case`'s patterns share. */
  match(pattern: Node, matched: Label, unmatched: Label, isSubject: boolean): void {
    const { scope } = this;
    switch (pattern.type) {
      case "LocalVariableTarget":
        variableOf(scope, pattern).write();
        return scope.jump(matched);
      case "Implicit":
        return this.match(pattern.value, matched, unmatched, isSubject);
      case "Parentheses":
        return this.match(pattern.body!, matched, unmatched, isSubject);
      case "Statements":
        return this.match(pattern.body[0], matched, unmatched, isSubject);
      case "PinnedVariable":
        return this.matchValue(pattern.variable, matched, unmatched);
      case "PinnedExpression":
        return this.matchValue(pattern.expression, matched, unmatched);
      case "If":
      case "Unless":
        return this.matchGuard(pattern, matched, unmatched, isSubject);
      case "CapturePattern": {
        const failed = new Label();
        scope.emit("dup");
        this.require(pattern.value, failed, isSubject);
        this.match(pattern.target, matched, unmatched, false);
        scope.emit("putnil");
        scope.place(failed);
        scope.emit("pop");
        return scope.jump(unmatched);
      }
      case "AlternationPattern": {
        const [first, second] = [new Label(), new Label()];
        scope.emit("dup");
        this.match(pattern.left, first, second, isSubject);
        scope.place(first);
        scope.emit("pop");
        scope.jump(matched);
        scope.emit("putnil");
        scope.place(second);
        return this.match(pattern.right, matched, unmatched, isSubject);
      }
      case "ArrayPattern":
      case "FindPattern":
      case "HashPattern":
        return this.matchParts(pattern, matched, unmatched, isSubject);
      default:
        return this.matchValue(pattern, matched, unmatched);
    }
  }

  /** Falls through on a match. */
  private require(pattern: Node, unmatched: Label, isSubject = false): void {
    const matched = new Label();
    this.match(pattern, matched, unmatched, isSubject);
    this.scope.place(matched);
  }

  /** Copies the top of the stack into one of the match's slots. */
  private store(slot: number): void {
    this.scope.emit("setn", { offset: this.scope.depth - 1 - (this.subject - slot) });
  }

  /** Stores the message on top as the reason for failing, and pops it. */
  private storeReason(): void {
    this.store(Slot.REASON);
    putLiteral(this.scope, false);
    this.store(Slot.IS_KEY_ERROR);
    this.scope.pop(2);
  }

  private formatReason(format: string, pushValues: () => void): void {
    sendToCore(this.scope, "core#sprintf", () => {
      putLiteral(this.scope, text(format));
      pushValues();
    });
    this.storeReason();
  }

  /** Runs `explain` if the result on top shows a failure. The result stays. */
  private onFailure(explain: () => void, passes: "branchif" | "branchunless" = "branchif"): void {
    if (!this.explains) return;
    const passed = new Label();
    this.scope.emit("dup");
    this.scope.branch(passes, passed);
    explain();
    this.scope.place(passed);
  }

  /** Pops a result, and fails unless it is true. The format shows the value beneath, and what `pushMore` pushes. */
  private expect(failed: Label, format: string, pushMore?: () => void): void {
    this.onFailure(() =>
      this.formatReason(format, () => {
        this.scope.emit("topn", { offset: 3 });
        pushMore?.();
      }),
    );
    this.scope.branch("branchunless", failed);
  }

  /** Replaces the value on top with whether `node` matches it. */
  private compare(node: Node): void {
    const { scope } = this;
    compileValue(scope, node);
    if (this.explains) scope.emit("dupn", { count: 2 });
    scope.emit("checkmatch", { flags: MatchType.CASE });
    if (!this.explains) return;
    this.onFailure(() =>
      this.formatReason("%p === %p does not return true", () => {
        scope.emit("topn", { offset: 3 });
        scope.emit("topn", { offset: 5 });
      }),
    );
    scope.emit("setn", { offset: 2 });
    scope.pop(2);
  }

  private matchValue(node: Node, matched: Label, unmatched: Label): void {
    this.compare(node);
    this.scope.branch("branchif", matched);
    this.scope.jump(unmatched);
  }

  private matchGuard(guard: IfNode | UnlessNode, matched: Label, unmatched: Label, isSubject: boolean): void {
    const { scope } = this;
    this.require(guard.statements!, unmatched, isSubject);
    compileValue(scope, guard.predicate);
    const explain = (): void => {
      putLiteral(scope, text("guard clause does not return true"));
      this.storeReason();
    };
    this.onFailure(explain, guard.type === "If" ? "branchif" : "branchunless");
    scope.branch(guard.type === "If" ? "branchunless" : "branchif", unmatched);
    scope.jump(matched);
  }

  private matchParts(
    pattern: ArrayPatternNode | FindPatternNode | HashPatternNode,
    matched: Label,
    unmatched: Label,
    isSubject: boolean,
  ): void {
    const { scope } = this;
    const exits = { failed: new Label(), wrongType: new Label() };
    // The number of elements that the splat took is kept beneath the Array.
    const countsRest =
      pattern.type === "ArrayPattern" &&
      pattern.rest !== null &&
      (pattern.posts.length > 0 || namedSplat(pattern.rest) !== null);
    const held = countsRest ? 2 : 1;
    if (countsRest) {
      putLiteral(scope, 0);
      scope.emit("swap");
    }
    if (pattern.constant) {
      scope.emit("dup");
      this.compare(pattern.constant);
      scope.branch("branchunless", exits.failed);
    }
    if (pattern.type === "HashPattern") this.matchHash(pattern, exits);
    else {
      this.deconstruct(exits, isSubject);
      if (pattern.type === "ArrayPattern") this.matchArray(pattern, exits.failed);
      else this.find(pattern, exits.failed);
    }
    scope.pop(held);
    scope.jump(matched);
    for (let count = held; count > 0; count--) scope.emit("putnil");
    scope.place(exits.wrongType);
    sendToCore(scope, "core#raise", () => {
      putLiteral(scope, builtinClass("TypeError"));
      const isHash = pattern.type === "HashPattern";
      putLiteral(scope, text(isHash ? "deconstruct_keys must return Hash" : "deconstruct must return Array"));
    });
    scope.emit("pop");
    scope.place(exits.failed);
    scope.pop(held);
    scope.jump(unmatched);
  }

  private askRespondsTo(name: string): void {
    this.scope.emit("dup");
    putLiteral(this.scope, symbol(name));
    send(this.scope, "respond_to?", 1);
  }

  private requireType(type: "array" | "hash", wrongType: Label): void {
    this.scope.emit("dup");
    this.scope.emit("checktype", { type });
    this.scope.branch("branchunless", wrongType);
  }

  /** The shared slot holds nil until `deconstruct` is tried, and then its Array, or false if there is none. */
  private deconstruct({ failed, wrongType }: Exits, isSubject: boolean): void {
    const { scope } = this;
    const [untried, known] = [new Label(), new Label()];
    if (isSubject) {
      const pushShared = (): void => scope.copySlot(this.subject - Slot.DECONSTRUCTED);
      pushShared();
      scope.branch("branchnil", untried);
      pushShared();
      scope.branch("branchunless", failed);
      scope.emit("pop");
      pushShared();
      scope.jump(known);
    } else scope.jump(untried);
    scope.place(untried);
    this.askRespondsTo("deconstruct");
    if (isSubject) this.store(Slot.DECONSTRUCTED);
    this.expect(failed, "%p does not respond to #deconstruct");
    send(scope, "deconstruct", 0);
    if (isSubject) this.store(Slot.DECONSTRUCTED);
    this.requireType("array", wrongType);
    scope.place(known);
  }

  private pushLength(): void {
    this.scope.emit("dup");
    send(this.scope, "length", 0);
  }

  private operate(name: string, operand: number): void {
    putLiteral(this.scope, operand);
    send(this.scope, name, 1);
  }

  private requireLength(minimum: number, exact: boolean, failed: Label): void {
    this.pushLength();
    this.operate(exact ? "==" : ">=", minimum);
    this.expect(failed, `%p length mismatch (given %p, expected %p${exact ? "" : "+"})`, () => {
      this.pushLength();
      putLiteral(this.scope, minimum);
    });
  }

  private matchArray({ requireds, rest, posts }: ArrayPatternNode, failed: Label): void {
    const { scope } = this;
    const minimum = requireds.length + posts.length;
    const restTarget = namedSplat(rest);
    this.requireLength(minimum, rest === null, failed);
    requireds.forEach((element, index) => {
      scope.emit("dup");
      this.operate("[]", index);
      this.require(element, failed);
    });
    if (restTarget) {
      scope.emit("dup");
      putLiteral(scope, requireds.length);
      scope.emit("topn", { offset: 1 });
      send(scope, "length", 0);
      this.operate("-", minimum);
      scope.emit("setn", { offset: 4 });
      send(scope, "[]", 2);
      this.require(restTarget, failed);
    } else if (posts.length > 0) {
      this.pushLength();
      this.operate("-", minimum);
      scope.emit("setn", { offset: 2 });
      scope.emit("pop");
    }
    posts.forEach((element, index) => {
      scope.emit("dup");
      putLiteral(scope, requireds.length + index);
      scope.emit("topn", { offset: 3 });
      send(scope, "+", 1);
      send(scope, "[]", 1);
      this.require(element, failed);
    });
  }

  /** Above the Array it keeps its length, the last index to try, and the current one. */
  private find({ left, requireds, right }: FindPatternNode, failed: Label): void {
    const { scope } = this;
    const [advance, exhausted, found] = [new Label(), new Label(), new Label()];
    const array = scope.depth - 1;
    const [last, index] = [array + 2, array + 3];
    const pushArrayAndIndex = (offset: number): void => {
      scope.copySlot(array);
      scope.copySlot(index);
      if (offset > 0) this.operate("+", offset);
    };
    this.requireLength(requireds.length, false, failed);
    this.pushLength();
    scope.emit("dup");
    this.operate("-", requireds.length);
    putLiteral(scope, 0);
    const header = scope.place(new Label());
    scope.emit("dup");
    scope.copySlot(last);
    send(scope, "<=", 1);
    scope.branch("branchunless", exhausted);
    requireds.forEach((element, offset) => {
      pushArrayAndIndex(offset);
      send(scope, "[]", 1);
      this.require(element, advance);
    });
    if (left.expression) {
      scope.copySlot(array);
      putLiteral(scope, 0);
      scope.copySlot(index);
      send(scope, "[]", 2);
      this.require(left.expression, exhausted);
    }
    if (right.expression) {
      pushArrayAndIndex(requireds.length);
      scope.copySlot(last);
      send(scope, "[]", 2);
      this.require(right.expression, exhausted);
    }
    scope.jump(found);
    scope.place(advance);
    this.operate("+", 1);
    scope.jump(header);
    scope.place(exhausted);
    scope.emit("adjuststack", { count: 3 });
    if (this.explains) this.formatReason("%p does not match to find pattern", () => scope.copySlot(array));
    scope.jump(failed);
    scope.emit("dupn", { count: 3 });
    scope.place(found);
    scope.emit("adjuststack", { count: 3 });
  }

  private requireKey(key: string, failed: Label): void {
    const { scope } = this;
    scope.emit("dup");
    putLiteral(scope, symbol(key));
    send(scope, "key?", 1);
    this.onFailure(() => {
      const { bytes, encoding } = nameToBytes(key);
      const shown = /^[\w\x80-\xff]+[?!]?$/.test(bytes) ? bytes : `"${bytes}"`;
      putLiteral(scope, string(`key not found: :${shown}`, encoding));
      this.store(Slot.REASON);
      putLiteral(scope, true);
      this.store(Slot.IS_KEY_ERROR);
      scope.emit("topn", { offset: 3 });
      this.store(Slot.MATCHEE);
      putLiteral(scope, symbol(key));
      this.store(Slot.KEY);
      scope.emit("adjuststack", { count: 4 });
    });
    scope.branch("branchunless", failed);
  }

  private matchHash({ elements, rest }: HashPatternNode, { failed, wrongType }: Exits): void {
    const { scope } = this;
    const pairs = elements as AssocNode[];
    const keys = pairs.map(({ key }) => symbolName(scope, key as SymbolNode));
    const restTarget = rest?.type === "AssocSplat" ? rest.value : null;
    const consumesKeys = restTarget !== null || rest?.type === "NoKeywordsParameter";
    this.askRespondsTo("deconstruct_keys");
    this.expect(failed, "%p does not respond to #deconstruct_keys");
    if (consumesKeys || keys.length === 0) scope.emit("putnil");
    else scope.emit("duparray", { values: keys.map(symbol) });
    send(scope, "deconstruct_keys", 1);
    this.requireType("hash", wrongType);
    if (consumesKeys) send(scope, "dup", 0);
    // Every key is looked for before any value is matched.
    for (const key of keys) this.requireKey(key, failed);
    keys.forEach((key, index) => {
      scope.emit("dup");
      putLiteral(scope, symbol(key));
      send(scope, consumesKeys ? "delete" : "[]", 1);
      this.require(pairs[index].value, failed);
    });
    if (restTarget) {
      scope.emit("dup");
      this.require(restTarget, failed);
    } else if (rest ? consumesKeys : keys.length === 0) {
      scope.emit("dup");
      send(scope, "empty?", 0);
      this.expect(failed, rest ? "rest of %p is not empty" : "%p is not empty");
    }
  }
}
