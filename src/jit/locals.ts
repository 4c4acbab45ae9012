import type { Code } from "../vm/code.ts";
import { Cell, cellOf, cellOfClosure } from "../vm/env.ts";
import { vm } from "../vm/state.ts";
import { nilIfAbsent } from "./activations.ts";
import type { Builder } from "./builder.ts";
import { negate, testTags } from "./guards.ts";
import type { Activation } from "./state.ts";
import { BLOCK, BOOLEAN, Tag, tagged } from "./types.ts";
import { LentLiteral, type Val, WideInteger, literalOf } from "./values.ts";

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

function scopeAt(b: Builder, level: number): { place: Place; code: Code } {
  let place: Place = b.activation;
  let code = b.activation.code;
  for (let step = 0; step < level; step++, code = code.parent!) place = enclosing(b, place);
  return { place, code };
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
  const { place, code } = scopeAt(b, level);
  const env = typeof place === "string" ? place : place.env;
  if (env === null) return b.state!.frames[(place as Activation).level].slots[index];
  const isKeyword = code.signature.keywords.some((keyword) => keyword.name === code.sequence.locals[index]);
  return b.value(`${env}.locals[${index}]`, tagged(isKeyword ? Tag.Any | Tag.Absent : Tag.Any));
}

export function getLocal(b: Builder, index: number, level: number): Val {
  return nilIfAbsent(b, readLocal(b, index, level));
}

export function setLocal(b: Builder, index: number, level: number, value: Val): void {
  const { place } = scopeAt(b, level);
  const env = typeof place === "string" ? place : place.env;
  if (env !== null) b.emit(`${env}.locals[${index}] = ${b.box(value)};`);
  else b.state!.frames[(place as Activation).level].slots[index] = evaluated(b, value);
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
