import { type Bytecode, SpecialObject, type YarvInstruction } from "../../bytecode/bytecode.ts";
import { Event } from "../../bytecode/instruction.ts";
import { COUNT_LINE } from "../../core/loading/coverage.ts";

const LEAVING = Event.RETURN | Event.B_RETURN | Event.END;

/** The number that COUNT_LINE is to be given for a line. */
type CounterOf = (line: number) => number;

/** The first takes the line's events, so that a TracePoint still sees them before anything has run. */
function counting({ line, events }: YarvInstruction, counter: number): YarvInstruction[] {
  return [
    { op: "putspecialobject", type: SpecialObject.VMCORE, line, events: events! & ~LEAVING },
    { op: "putobject", value: counter, line },
    { op: "opt_send_without_block", call: { name: COUNT_LINE, argc: 1, flags: 0, keywords: [] }, line },
    { op: "pop", line },
  ];
}

function relinked(instruction: YarvInstruction, moved: readonly number[], counterOf: CounterOf): YarvInstruction {
  const copy = { ...instruction };
  if ("target" in copy) copy.target = moved[copy.target];
  if ("cases" in copy) copy.cases = copy.cases.map(([key, target]) => [key, moved[target]]);
  if ("body" in copy) copy.body = instrument(copy.body, counterOf);
  if ("block" in copy) copy.block &&= instrument(copy.block, counterOf);
  return copy;
}

/** A copy that counts the start of each line with an ordinary call, so it is compiled like any other code. */
export function instrument(bytecode: Bytecode, counterOf: CounterOf): Bytecode {
  const moved: number[] = [];
  const instructions: YarvInstruction[] = [];
  for (const instruction of bytecode.instructions) {
    const { events = 0, line } = instruction;
    moved.push(instructions.length);
    if ((events & Event.LINE) === 0) instructions.push(instruction);
    else instructions.push(...counting(instruction, counterOf(line)), { ...instruction, events: events & LEAVING });
  }
  moved.push(instructions.length);
  // A stored method's fields are getters, which spreading would lose.
  const { kind, name, path, realPath, line, span, builtin, locals, parameters, keywordDefaults, passesBlockOn } =
    bytecode;
  return {
    ...{ kind, name, path, realPath, line, span, builtin, locals, parameters, keywordDefaults, passesBlockOn },
    instructions: instructions.map((instruction) => relinked(instruction, moved, counterOf)),
    optionalEntries: bytecode.optionalEntries.map((entry) => moved[entry]),
    catchTable: bytecode.catchTable.map((row) => ({
      ...row,
      start: moved[row.start],
      end: moved[row.end],
      target: moved[row.target],
    })),
    handlers: bytecode.handlers.map((handler) => instrument(handler, counterOf)),
  };
}
