import { type Bytecode, childrenOf } from "../../bytecode/bytecode.ts";
import { Sequence } from "../../bytecode/sequence.ts";
import type { Place } from "../../bytecode/tools/place.ts";
import type { Datum } from "../../bytecode/tools/to-array.ts";
import { BINARY } from "../../encoding/encoding.ts";
import { realPath } from "../../host/files.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { rubyError, runtimeError, typeError } from "../../object/errors.ts";
import { RHash, symbolHash } from "../../object/hash.ts";
import { type Task, settle } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { callProc, send } from "../../vm/call.ts";
import type { Code } from "../../vm/code.ts";
import { toStr } from "../../vm/conversion.ts";
import { runSequence } from "../../vm/definitions.ts";
import { storePairs } from "../../vm/hash-keys.ts";
import { core } from "../../vm/library.ts";
import { literalValue } from "../../vm/literals.ts";
import { codeOf } from "../../vm/method-bodies.ts";
import * as param from "../../vm/parameters.ts";
import { Closure } from "../../vm/proc.ts";
import { topScope } from "../../vm/scope.ts";
import { perVM, vm } from "../../vm/state.ts";
import { pathParam } from "../file/path.ts";
import { compileDefaults, compileSource } from "../loading/compile.ts";
import { MethodProc, RMethod } from "../method/method-object.ts";
import { currentOptions, switchesFrom } from "./compile-options.ts";
import { bytecodeTools, toolsRuntime } from "./tools.ts";

class RInstructionSequence extends RBasic {
  readonly bytecode: Bytecode;
  /** The bodies that it is written in. */
  readonly outer: Place | null;

  constructor(bytecode: Bytecode, outer: Place | null) {
    super(classNamed("RubyVM::InstructionSequence").rootShape());
    this.bytecode = bytecode;
    this.outer = outer;
  }

  get place(): Place {
    return bytecodeTools().placeOf(this.bytecode, this.outer);
  }
}

const wrappers = perVM(() => new WeakMap<Bytecode, RInstructionSequence>());

function wrap(bytecode: Bytecode, outer: Place | null = null): RInstructionSequence {
  if (!wrappers().has(bytecode)) wrappers().set(bytecode, new RInstructionSequence(bytecode, outer));
  return wrappers().get(bytecode)!;
}

/** A block's scopes lead out to its method or its eval. An eval was compiled against the linked code around it. */
function placeAround({ sequence, parent }: Code): Place | null {
  if (parent === null) return null;
  const chain = (scope: Place | null, code: Code): Place | null => {
    if (scope === null) return linkedPlace(code);
    const next = scope.kind === "rescue" || scope.kind === "ensure" ? code : code.parent;
    return { ...scope, parent: next && chain(scope.parent, next) };
  };
  return chain(sequence.outer, parent);
}

function linkedPlace({ sequence: { kind, name, locals }, parent }: Code): Place {
  return { kind, name, locals, parent: parent && linkedPlace(parent) };
}

function sequenceOf(subject: Value): RInstructionSequence | null {
  const method = subject instanceof MethodProc ? subject.method : subject;
  const code = method instanceof RMethod ? codeOf(method.entry.body) : subject instanceof Closure ? subject.code : null;
  if (code === null || code.sequence.builtin) return subject instanceof RInstructionSequence ? subject : null;
  return wrap(code.sequence.bytecode, placeAround(code));
}

function listing({ bytecode, outer }: RInstructionSequence): RString {
  return newString(bytecodeTools().disassemble(bytecode, outer, toolsRuntime.inspect));
}

function* valuesOf(data: Iterable<Datum>): Task<Value[]> {
  const values: Value[] = [];
  for (const datum of data) values.push(yield* valueOf(datum));
  return values;
}

function* valueOf(datum: Datum): Task {
  if (typeof datum === "string") return newString(datum);
  if (datum === null || typeof datum !== "object") return datum;
  if ("size" in datum) return symbolHash(Array.from(datum.keys(), symbol), yield* valuesOf(datum.values()));
  if ("length" in datum) return new RArray(yield* valuesOf(datum));
  if (datum.kind === "array") return new RArray(yield* valuesOf(datum.values));
  if (datum.kind === "hash") return yield* settle(storePairs(new RHash(), yield* valuesOf(datum.pairs)));
  return yield* literalValue(datum);
}

/** Runs `read` on a stored binary, and turns its complaints into Ruby's. */
function readingBinary<Result>({ bytes }: RString, read: (binary: Buffer) => Result): Result {
  const { DamagedBinary, InvalidBytecode } = bytecodeTools();
  try {
    return read(Buffer.from(bytes, "latin1"));
  } catch (thrown) {
    if (!(thrown instanceof DamagedBinary || thrown instanceof InvalidBytecode)) throw thrown;
    throw runtimeError(`broken binary format: ${thrown.message}`);
  }
}

function binaryString(bytes: Buffer): RString {
  return new RString(bytes.toString("latin1"), BINARY);
}

core.class("RubyVM", { allocate: null }).undefineSingleton("new");

const instructionSequence = core.class<RInstructionSequence>("RubyVM::InstructionSequence", { allocate: null });
const optionalName = param.optional(param.nullable(param.string));

instructionSequence.singletonMethod(
  ["compile", "compile_prism", "new"],
  [param.value, optionalName, optionalName, param.optional(param.nullable(param.int)), param.optionalValue],
  function* (_self, given, file, path, line, options) {
    const isFile = given instanceof RBasic && given.shape.klass.inherits(classNamed("IO"));
    const source = yield* toStr(isFile ? yield send(given, "read") : given);
    const { bytecode } = yield* compileSource(Buffer.from(source.bytes, "latin1"), {
      ...switchesFrom(options),
      kind: "main",
      label: "<compiled>",
      path: file?.text ?? "<compiled>",
      realPath: path?.text ?? null,
      line: line ?? 1,
      encoding: source.encoding.name,
    });
    return wrap({ ...bytecode, kind: "top" });
  },
);

instructionSequence.singletonMethod(
  ["compile_file", "compile_file_prism"],
  [pathParam, param.optionalValue],
  function* (_self, path, options) {
    const { bytes } = (yield send(classNamed("File"), "binread", path)) as RString;
    const place = { kind: "top", label: "<main>", path: path.text, realPath: realPath(path.text) } as const;
    return wrap((yield* compileSource(Buffer.from(bytes, "latin1"), { ...switchesFrom(options), ...place })).bytecode);
  },
);

instructionSequence.singletonMethod("compile_option", [], currentOptions);

instructionSequence.singletonMethod("compile_option=", [param.value], (_self, options) => {
  Object.assign(compileDefaults(), switchesFrom(options));
  return options;
});

instructionSequence.singletonMethod("of", [param.value], (_self, subject) => sequenceOf(subject));

instructionSequence.singletonMethod(["disasm", "disassemble"], [param.value], (_self, subject) => {
  const sequence = sequenceOf(subject);
  return sequence && listing(sequence);
});

instructionSequence.singletonMethod("load_from_binary", [param.string], (_self, binary) =>
  wrap(readingBinary(binary, (bytes) => bytecodeTools().fromBinary(bytes, toolsRuntime))),
);

instructionSequence.singletonMethod("load_from_binary_extra_data", [param.string], (_self, binary) =>
  binaryString(readingBinary(binary, (bytes) => bytecodeTools().splitBinary(bytes, toolsRuntime)[1])),
);

instructionSequence.method(["disasm", "disassemble"], [], listing);
instructionSequence.method("to_a", [], ({ bytecode, outer }) => valueOf(bytecodeTools().toArray(bytecode, outer)));
instructionSequence.method("path", [], ({ bytecode }) => newString(bytecode.path));
instructionSequence.method("absolute_path", [], ({ bytecode }) => newString(bytecode.realPath ?? bytecode.path));
instructionSequence.method("label", [], ({ place }) => newString(bytecodeTools().labelOf(place)));
instructionSequence.method("base_label", [], ({ place }) => newString(bytecodeTools().baseLabelOf(place)));
instructionSequence.method("first_lineno", [], ({ bytecode }) => bytecode.line);

instructionSequence.method("inspect", [], ({ place, bytecode }) =>
  newString(`<RubyVM::InstructionSequence:${bytecodeTools().labelOf(place)}@${bytecode.path}:${bytecode.line}>`),
);

instructionSequence.method("eval", [], ({ bytecode }) => {
  if (bytecode.kind !== "top" && bytecode.kind !== "main") throw typeError("Not a toplevel InstructionSequence");
  const scope = topScope();
  scope.visibility = "private";
  return runSequence(new Sequence(bytecode), vm.main, scope);
});

instructionSequence.method("to_binary", [param.optional(param.nullable(param.string))], (self, extra) => {
  if (self.place.parent !== null) throw rubyError("NotImplementedError", "a block or a handler cannot be stored alone");
  return binaryString(bytecodeTools().toBinary(self.bytecode, Buffer.from(extra?.bytes ?? "", "latin1"), toolsRuntime));
});

instructionSequence.method("trace_points", [], ({ bytecode }) => {
  const points = bytecode.instructions.flatMap(({ line, events = 0 }) =>
    bytecodeTools()
      .EVENTS.filter(([, , bit]) => events & bit)
      .sort(([, one], [, other]) => Number(/call|class/.test(other)) - Number(/call|class/.test(one)))
      .map(([, name]) => new RArray([line, symbol(name)])),
  );
  return new RArray(points);
});

instructionSequence.method("each_child", [param.block], function* (self, block) {
  if (block === null) throw rubyError("LocalJumpError", "no block given (yield)");
  for (const child of childrenOf(self.bytecode)) yield callProc(block, [wrap(child, self.place)]);
  return self;
});
