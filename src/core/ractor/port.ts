import { type Outcome, type Result, type Task, settle } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { closePort, closedError, isClosed, newPort, receive, sendParcel } from "../../ractor/ports.ts";
import type { Address, RPort } from "../../ractor/ractor.ts";
import { packCopy, packMove, tryPack } from "../../ractor/transfer/pack.ts";
import type { Parcel } from "../../ractor/transfer/parcel.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { raise, returnPastStaleCode } from "../../vm/unwind.ts";
import { tryWriteOutput, writeOutput } from "./output.ts";

/** Gives `receiver`. A port that is closed refuses before anything is moved. */
export function sendMessage(receiver: Value, port: Address, message: Value, move: boolean): Outcome {
  return (tryWriteOutput() ? sendNow : sendAfterOutput)(receiver, port, message, move);
}

function sendNow(receiver: Value, port: Address, message: Value, move: boolean): Outcome {
  if (isClosed(port)) return raise(closedError());
  const parcel = move ? packMove(message) : tryPack(message, "copy");
  return parcel === undefined ? sendClones(receiver, port, message) : dispatch(receiver, port, parcel);
}

function* sendAfterOutput(receiver: Value, port: Address, message: Value, move: boolean): Task {
  yield* writeOutput();
  return yield* settle(sendNow(receiver, port, message, move));
}

function* sendClones(receiver: Value, port: Address, message: Value): Task {
  return yield dispatch(receiver, port, yield* packCopy(message));
}

function dispatch(receiver: Value, port: Address, parcel: Parcel): Result {
  sendParcel(port, parcel);
  return returnPastStaleCode(receiver);
}

const port = core.class<RPort>("Ractor::Port", { allocate: newPort });

primitives.method("port_send", [param.value, param.value, param.value], (_core, self, message, move) =>
  sendMessage(self, self as RPort, message, isTruthy(move)),
);

port.method("receive", [], receive);
port.method("closed?", [], isClosed);
port.method("inspect", [], ({ facts: [, number, , owner] }) => newString(`#<Ractor::Port to:#${owner} id:${number}>`));

port.method("close", [], (self) => {
  closePort(self);
  return returnPastStaleCode(self);
});
