import { core } from "../../vm/library.ts";

const SUBCLASSES: Record<string, readonly string[]> = {
  Exception: [
    "NoMemoryError",
    "ScriptError",
    "SecurityError",
    "StandardError",
    "SystemExit",
    "SystemStackError",
    "Rutile::InternalError",
  ],
  ScriptError: ["LoadError", "NotImplementedError", "SyntaxError"],
  StandardError: [
    "ArgumentError",
    "EncodingError",
    "IOError",
    "IndexError",
    "LocalJumpError",
    "NameError",
    "NoMatchingPatternError",
    "RangeError",
    "RegexpError",
    "RuntimeError",
    "TypeError",
    "ZeroDivisionError",
  ],
  ArgumentError: ["UncaughtThrowError"],
  EncodingError: ["Encoding::CompatibilityError"],
  IOError: ["EOFError"],
  IndexError: ["KeyError", "StopIteration"],
  NameError: ["NoMethodError"],
  NoMatchingPatternError: ["NoMatchingPatternKeyError"],
  RangeError: ["FloatDomainError"],
  RuntimeError: ["FrozenError"],
};

core.module("Rutile");
core.class("Encoding");
core.class("fatal", { superclass: "Exception", hidden: true });
for (const [superclass, names] of Object.entries(SUBCLASSES))
  for (const name of names) core.class(name, { superclass });
