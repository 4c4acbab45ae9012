import type { Code } from "../vm/code.ts";
import { Cell, cellOf, cellOfClosure } from "../vm/env.ts";
import { vm } from "../vm/state.ts";
import { nilIfAbsent } from "./activations.ts";
import type { Builder } from "./builder.ts";
import { negate, testTags } from "./guards.ts";
import type { Activation, FrameState } from "./state.ts";
import { BLOCK, BOOLEAN, Tag, tagged } from "./types.ts";
import { KnownBlock, LentLiteral, type Val, WideInteger, literalOf } from "./values.ts";

/** An enclosing scope: an activation that is running in this compilation, or else an expression for its Env. */
type Place = Activation | string;

function enclosing(b: Builder, place: Place): Place {
  if (typeof place === "string") return `${place}.closure.env`;
  const home = literalOf(place.closure)?.home;
  return home !== undefined && isRunning(b, home) ? home : `${b.box(place.closure!)}.env`;
}

export function isRunning(b: Builder, activation: Activation): boolean {
  return b.state!.frames[activation.level]?.activation === activation;
}

interface Scope {
  readonly place: Place;
  readonly code: Code;
  /** The last activation on the way there. */
  readonly through: Activation;
}

function scopeAt(b: Builder, level: number): Scope {
  let place: Place = b.activation;
  let [code, through] = [b.activation.code, b.activation];
  for (let step = 0; step < level; step++, code = code.parent!) {
    place = enclosing(b, place);
    if (typeof place !== "string") through = place;
  }
  return { place, code, through };
}

/** An expression for the list of a scope's locals, or null if they are variables. The way to an outer one is followed once. */
function localsOf(b: Builder, { place, through }: Scope): string | null {
  if (typeof place !== "string") return place.env && `${place.env}.locals`;
  // An iterator whose block is known can follow it before its loop.
  const isIterator = ({ activation: { block } }: FrameState): boolean =>
    block instanceof KnownBlock && block.js === through.closure!.js;
  const { outerLocals, opening } = b.state!.frames.slice(0, through.level).find(isIterator)?.activation ?? through;
  let name = outerLocals.get(place);
  if (name === undefined) {
    outerLocals.set(place, (name = b.variable()));
    b.lines[opening] += `${name} = ${place}.locals; `;
  }
  return name;
}

/** The enclosing method, class body or file. */
export function homePlace(b: Builder): Place {
  let level = 0;
  for (let code = b.activation.code; code.parent !== null; code = code.parent) level++;
  return scopeAt(b, level).place;
}

/** The block that `yield` calls. */
export function homeBlock(b: Builder): Val {
  const home = homePlace(b);
  return typeof home === "string" ? b.value(`${home}.block`, BLOCK) : home.block;
}

function readLocal(b: Builder, index: number, level: number): Val {
  const scope = scopeAt(b, level);
  const { code, through } = scope;
  const locals = localsOf(b, scope);
  if (locals === null) return b.state!.frames[through.level].slots[index];
  const isKeyword = code.signature.keywords.some((keyword) => keyword.name === code.sequence.locals[index]);
  return b.value(`${locals}[${index}]`, tagged(isKeyword ? Tag.Any | Tag.Absent : Tag.Any));
}

export function getLocal(b: Builder, index: number, level: number): Val {
  return nilIfAbsent(b, readLocal(b, index, level));
}

export function setLocal(b: Builder, index: number, level: number, value: Val): void {
  const scope = scopeAt(b, level);
  const locals = localsOf(b, scope);
  if (locals !== null) b.emit(`${locals}[${index}] = ${b.box(value)};`);
  else b.state!.frames[scope.through.level].slots[index] = evaluated(b, value);
}

/** A value that can be used several times at no cost. */
export function evaluated(b: Builder, value: Val): Val {
  return value instanceof WideInteger || value instanceof LentLiteral ? b.value(value.js, value.type) : value;
}

export function checkKeyword(b: Builder, index: number): Val {
  const value = readLocal(b, index, 0);
  const given = negate(testTags(b, value, Tag.Absent));
  if (given !== "true") setLocal(b, index, 0, nilIfAbsent(b, value));
  return booleanOf(b, given);
}

export function booleanOf(b: Builder, condition: string): Val {
  return condition === "true" || condition === "false" ? b.constant(condition === "true") : b.value(condition, BOOLEAN);
}

/** Hands the frame's `$~` and `$_` to the builtin that is called next. */
export function passCell(b: Builder): void {
  b.emit(`${b.ref(vm)}.cell = ${cellExpression(b, b.activation)};`);
}

export function cellExpression(b: Builder, activation: Activation): string {
  const { closure, env, level } = activation;
  if (closure !== null) {
    const outer = enclosing(b, activation);
    return typeof outer === "string" ? `${b.ref(cellOfClosure)}(${closure.js})` : cellExpression(b, outer);
  }
  if (env !== null) return `${b.ref(cellOf)}(${env})`;
  const { slots, base } = b.state!.frames[level];
  return (slots[base - 1] = b.value(`${slots[base - 1].js} ?? new ${b.ref(Cell)}()`)).js;
}
