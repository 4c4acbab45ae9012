import { expect, test } from "vitest";
import { exp, hypot, log, pow } from "../../src/core/math/exponential.ts";
import { atan2, cos, sin } from "../../src/core/math/trigonometry.ts";
import { Twister, drawFraction } from "../../src/core/random/twister.ts";
import { DAY, civilFromDays, daysFromCivil } from "../../src/core/time/calendar.ts";
import { offsetOfWallClock, zoneFromFile, zoneFromRule } from "../../src/core/time/zone.ts";

test("the calendar agrees with JavaScript's in both directions", () => {
  for (let days = -800_000; days < 800_000; days += 397) {
    const date = new Date(days * DAY * 1000);
    const { year, month, day, weekday } = civilFromDays(days);
    expect([year, month, day, weekday]).toEqual([
      date.getUTCFullYear(),
      date.getUTCMonth() + 1,
      date.getUTCDate(),
      date.getUTCDay(),
    ]);
    expect(daysFromCivil(year, month, day)).toBe(days);
  }
});

test("a southern rule has summer time across the new year", () => {
  const zone = zoneFromRule("AEST-10AEDT,M10.1.0,M4.1.0/3");
  const change = Date.UTC(2024, 3, 6, 16) / 1000;
  expect([zone(change - 1), zone(change)]).toEqual([
    { offset: 39_600, isDst: true, name: "AEDT" },
    { offset: 36_000, isDst: false, name: "AEST" },
  ]);
  const repeated = change + 36_000 + 1800;
  expect([offsetOfWallClock(zone, repeated, false), offsetOfWallClock(zone, repeated, true)]).toEqual([39_600, 36_000]);
});

test("a zone file that is cut short or overstates its counts is refused", () => {
  expect(zoneFromFile(Buffer.from("TZif2"))).toBeNull();
  expect(zoneFromFile(Buffer.concat([Buffer.from("TZif2"), Buffer.alloc(60, 0xff)]))).toBeNull();
});

test("the elementary functions stay within rounding of V8's at every magnitude", () => {
  const random = new Twister(1);
  for (let turn = 0; turn < 2000; turn++) {
    const x = (drawFraction(random) - 0.5) * 10 ** (drawFraction(random) * 40 - 20);
    const y = (drawFraction(random) - 0.5) * 10 ** (drawFraction(random) * 6 - 3);
    const size = Math.abs(x);
    const ours = [exp(y), log(size), pow(size, y), hypot(x, y), sin(x), cos(x), atan2(y, x)];
    const theirs = [
      Math.exp(y),
      Math.log(size),
      size ** y,
      Math.hypot(x, y),
      Math.sin(x),
      Math.cos(x),
      Math.atan2(y, x),
    ];
    ours.forEach((value, index) => {
      if (value !== theirs[index]) expect(Math.abs(value / theirs[index] - 1)).toBeLessThan(1e-15);
    });
  }
});

test("a power that a double can hold is exact", () => {
  for (let exponent = -22; exponent <= 22; exponent++) expect(pow(10, exponent)).toBe(Number(`1e${exponent}`));
  for (let exponent = -1074; exponent <= 1023; exponent++) expect(pow(2, exponent) * 0.5).toBe(pow(2, exponent - 1));
});
