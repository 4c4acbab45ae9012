import { argumentError, arityError, rubyError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { asciiString } from "../../object/string.ts";
import { isInteger } from "../../object/value.ts";
import { toInt, tryConvert } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { send } from "../../vm/call.ts";
import { HIGHEST_SIGNAL, signalName, signalNamed, signalText } from "./names.ts";

const SIGINT = 2;

/** What a signal raises when it has no handler. */
export function signalException(signo: number): RException {
  if (signo === SIGINT) return rubyError("Interrupt", "", { signo });
  return rubyError("SignalException", `SIG${signalName(signo)}`, { signo });
}

const exception = core.class<RException>("SignalException", { superclass: "Exception" });

exception.method("initialize", [param.rest], function* (self, args) {
  const number = args.length === 0 ? null : yield* tryConvert(args[0], "to_int", "Integer", isInteger);
  const most = number === null ? 1 : 2;
  if (args.length < 1 || args.length > most) throw arityError(args.length, 1, most);
  const [given, message] = args;
  const name = number !== null ? null : yield* signalText(given);
  const signo = name === null ? yield* toInt(number) : signalNamed(name);
  if (signo < 0 || signo > HIGHEST_SIGNAL + 1) throw argumentError(`invalid signal number (${signo})`);
  self.message = message ?? asciiString(`SIG${name?.replace(/^SIG/, "") ?? signalName(signo) ?? signo}`);
  self.details = { signo };
  return null;
});

exception.method("signo", [], (self) => self.details?.signo ?? null);
exception.method("signm", [], (self) => send(self, "message"));

core
  .class<RException>("Interrupt", { superclass: "SignalException" })
  .method("initialize", [param.optionalValue], (self, message) => {
    self.message = message ?? asciiString("Interrupt");
    self.details = { signo: SIGINT };
    return null;
  });
