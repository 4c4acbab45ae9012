import { hashText, mix } from "./hashing.ts";
import type { Outcome, Schedule, Switch } from "./schedule.ts";
import { Refusal } from "./search/search.ts";

// A token is `r1:NAME:DATA`. DATA is base64url of these numbers, seven bits to a byte with the low ones first:
//
//   fingerprint, check, seed, maxSteps, stall in milliseconds, races, (thread, step, next)..., checksum
//
// The version covers the meaning too: what counts as a step, the default schedule, the clock and the random numbers.

export const TOKEN_VERSION = 1;

/** What a token is for. Only the fingerprint has to match, so the file may be renamed or moved. */
export interface Identity {
  readonly name: string;
  readonly fingerprint: number;
}

export interface Token {
  readonly schedule: Schedule;
  /** Of how the run ended, which shows if something that the fingerprint does not cover has changed. */
  readonly check: number;
}

const MAX_NAME = 40;
const FIELDS = 6;
const MAX_THREAD = 1 << 24;

export function checkOf({ failure, switchCount }: Outcome): number {
  return mix(hashText(failure?.signature ?? ""), failure?.kind === "endless" ? 0 : switchCount) & 0x3fff;
}

function checksumOf(numbers: readonly number[]): number {
  return numbers.reduce(mix, 0) & 0x3fff;
}

/** No shell needs it quoted. */
function plainName(name: string): string {
  return name.replace(/[^\w.-]+/g, "_").slice(-MAX_NAME);
}

export function writeToken({ name, fingerprint }: Identity, { schedule, check }: Token): string {
  const { seed, maxSteps, stallMs, races, switches } = schedule;
  const numbers = [fingerprint >>> 0, check, seed, maxSteps, stallMs, Number(races)].concat(switches.flat());
  const bytes: number[] = [];
  for (let number of [...numbers, checksumOf(numbers)]) {
    for (; number >= 128; number = Math.floor(number / 128)) bytes.push(128 + (number % 128));
    bytes.push(number);
  }
  return `r${TOKEN_VERSION}:${plainName(name)}:${Buffer.from(bytes).toString("base64url")}`;
}

function numbersIn(data: string): number[] {
  const numbers: number[] = [];
  let [number, scale] = [0, 1];
  for (const byte of Buffer.from(data, "base64url")) {
    number += (byte % 128) * scale;
    scale *= 128;
    if (byte >= 128) continue;
    numbers.push(number);
    [number, scale] = [0, 1];
  }
  return numbers;
}

/** Whether it names the program, even if that has since been edited. */
export function isTokenFor(text: string, { name }: Identity): boolean {
  return text.split(":")[1] === plainName(name);
}

export function readToken(text: string, program: Identity): Token {
  const [, version, name, data] = /^r(\d+):([^:]*):(.*)$/s.exec(text.trim()) ?? [];
  if (version === undefined) throw new Refusal(`'${text.slice(0, 60)}' is not a token`);
  if (Number(version) !== TOKEN_VERSION) {
    throw new Refusal(`the token is of version ${version}, and this rutile replays version ${TOKEN_VERSION}`);
  }
  const numbers = numbersIn(data);
  const checksum = numbers.pop();
  const switches: Switch[] = [];
  for (let at = FIELDS; at < numbers.length; at += 3) switches.push([numbers[at], numbers[at + 1], numbers[at + 2]]);
  const isWhole = numbers.length === FIELDS + 3 * switches.length && switches.every(([thread]) => thread < MAX_THREAD);
  if (!isWhole || checksum !== checksumOf(numbers)) throw new Refusal("the token is damaged or incomplete");
  const [fingerprint, check, seed, maxSteps, stallMs, races] = numbers;
  if (fingerprint !== program.fingerprint >>> 0) {
    const other =
      name === plainName(program.name)
        ? `another version of ${name}, or other arguments`
        : `${name}, not ${program.name}`;
    throw new Refusal(`the token is for ${other}`);
  }
  return { schedule: { switches, seed, maxSteps, stallMs, races: races === 1 }, check };
}
