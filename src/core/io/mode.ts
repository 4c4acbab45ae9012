import { BINARY } from "../../encoding/encoding.ts";
import { OPEN_FLAGS } from "../../host/file-system.ts";
import { argumentError, withInspected } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isInteger, isTruthy } from "../../object/value.ts";
import { toInt, toStr, tryConvert, tryString } from "../../vm/conversion.ts";
import { warn } from "../../vm/warnings.ts";
import { defaultEncodings, toEncoding } from "../encoding/encoding-object.ts";
import { type Encodings, chooseEncodings, conversionOptions, parseEncodings, toInternalEncoding } from "./format.ts";
import type { RIO, TextFormat } from "./io.ts";

const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND, O_EXCL } = OPEN_FLAGS;
export const ACCESS_MODE = O_RDONLY | O_WRONLY | O_RDWR;

/** What the mode and options of `File.open` and its kin ask for. */
export interface OpenMode {
  /** Null if no mode was given. */
  readonly flags: number | null;
  readonly binary: boolean;
  readonly bom: boolean;
  readonly format: TextFormat;
}

type ChosenEncodings = Encodings & { readonly bom: boolean };

function parseAccess(mode: string): { flags: number; binary: boolean; text: boolean } {
  const access = mode.includes(":") ? mode.slice(0, mode.indexOf(":")) : mode;
  const binary = access.includes("b");
  const text = access.includes("t");
  if (!/^([ra][+bt]*|w[+btx]*)$/.test(access) || (binary && text)) throw argumentError(`invalid access mode ${mode}`);
  const direction = access.includes("+") ? O_RDWR : access[0] === "r" ? O_RDONLY : O_WRONLY;
  const creation = access[0] === "r" ? 0 : O_CREAT | (access[0] === "w" ? O_TRUNC : O_APPEND);
  return { flags: direction | creation | (access.includes("x") ? O_EXCL : 0), binary, text };
}

function* encodingOptions(options: RHash): Task<ChosenEncodings | null> {
  const external = options.getSymbol(symbol("external_encoding")) ?? null;
  const internal = options.getSymbol(symbol("internal_encoding"));
  const both = options.getSymbol(symbol("encoding")) ?? null;
  if (external !== null || internal !== undefined) {
    if (both !== null) {
      const name = (yield* tryString(both))?.text ?? (yield* toEncoding(both)).name;
      yield* warn(`Ignoring encoding parameter '${name}': ${external === null ? "in" : "ex"}ternal_encoding is used`);
    }
    const outer = external === null ? null : yield* toEncoding(external);
    return {
      ...chooseEncodings(outer, internal === undefined ? internal : yield* toInternalEncoding(internal)),
      bom: false,
    };
  }
  if (both === null) return null;
  const names = yield* tryString(both);
  if (names !== null) return yield* parseEncodings(names.text);
  return { ...chooseEncodings(yield* toEncoding(both), undefined), bom: false };
}

export function* parseMode(given: Value, options: RHash | undefined): Task<OpenMode> {
  const option = (name: string): Value => options?.getSymbol(symbol(name)) ?? null;
  if (given !== null && option("mode") !== null) throw argumentError("mode specified twice");
  const mode = given ?? option("mode");
  let flags: number | null = null;
  let binary = false;
  let text = false;
  let encodings: ChosenEncodings | null = null;
  const number = mode === null ? null : yield* tryConvert(mode, "to_int", "Integer", isInteger);
  if (number !== null) flags = yield* toInt(number);
  else if (mode !== null) {
    const string = (yield* toStr(mode)).text;
    if (string.includes("\0")) throw argumentError("string contains null byte");
    ({ flags, binary, text } = parseAccess(string));
    if (string.includes(":")) encodings = yield* parseEncodings(string.slice(string.indexOf(":") + 1));
  }
  if (option("textmode") !== null) {
    if (text || binary) throw argumentError(text ? "textmode specified twice" : "both textmode and binmode specified");
  }
  if (option("binmode") !== null) {
    if (text || binary) throw argumentError(binary ? "binmode specified twice" : "both textmode and binmode specified");
  }
  text ||= isTruthy(option("textmode"));
  binary ||= isTruthy(option("binmode"));
  if (text && binary) throw argumentError("both textmode and binmode specified");
  if (option("flags") !== null) flags = (flags ?? 0) | (yield* toInt(option("flags")));
  const fromOptions = options === undefined ? null : yield* encodingOptions(options);
  if (fromOptions !== null && encodings !== null) throw argumentError("encoding specified twice");
  const named = fromOptions ?? encodings;
  const { external, internal } = named ?? chooseEncodings(binary ? BINARY : null, undefined);
  const bom = named?.bom ?? false;
  const conversion = yield* conversionOptions(options);
  const reads = ((flags ?? 0) & ACCESS_MODE) !== O_WRONLY;
  const newline = conversion.newline ?? (text && reads ? "universal" : null);
  const format: TextFormat = { external, internal, options: conversion.options, newline };
  checkFormat(format, reads && !bom, binary);
  return { flags, binary, bom, format };
}

export function checkFormat({ external, internal, newline }: TextFormat, reads: boolean, binary: boolean): void {
  if (reads && !binary && internal === null && !(external ?? defaultEncodings().external).asciiCompatible) {
    throw argumentError("ASCII incompatible encoding needs binmode");
  }
  if (binary && newline !== null) throw argumentError("newline decorator with binary mode");
}

export function applyAccess(io: RIO, flags: number): void {
  io.readable = (flags & ACCESS_MODE) !== O_WRONLY;
  io.writable = (flags & ACCESS_MODE) !== O_RDONLY;
  io.appends = (flags & O_APPEND) !== 0;
}

export function accessFlagsOf(io: RIO): number {
  return (io.writable ? (io.readable ? O_RDWR : O_WRONLY) : O_RDONLY) | (io.appends ? O_APPEND : 0);
}

const EXCEPTION = symbol("exception");

/** The `exception:` option of a non-blocking call. */
export function raisesOption(options: RHash | undefined): boolean {
  const value = options?.getSymbol(EXCEPTION);
  if (value === undefined || typeof value === "boolean") return value ?? true;
  throw withInspected(argumentError("expected true or false as exception: "), value);
}
