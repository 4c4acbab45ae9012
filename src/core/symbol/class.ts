import { RArray } from "../../object/array.ts";
import type { RString } from "../../object/string.ts";
import { RSymbol, symbolTable } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { symbolFromString } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { encodingObject } from "../encoding/encoding-object.ts";
import { CASE_METHODS, changeCase } from "../string/case.ts";
import { element } from "../string/element.ts";
import { compareIgnoringCase, compareStrings, equalIgnoringCase } from "../string/order.ts";
import { endsWithAny } from "../string/search.ts";
import { successorOf } from "../string/succession.ts";
import { symbolString, symbolText } from "../string/symbol-string.ts";
import { inspectSymbol } from "./inspect.ts";

const symbolClass = core.class<RSymbol>("Symbol", { includes: ["Comparable"], allocate: null });
symbolClass.undefineSingleton("new");

symbolClass.singletonMethod("all_symbols", [], () => new RArray([...symbolTable.values()]));

symbolClass.method(["==", "==="], [param.value], (self, other) => self === other);
symbolClass.method(["to_s", "id2name"], [], symbolText);
symbolClass.method("name", [], symbolString);
symbolClass.method(["to_sym", "intern"], [], (self) => self);
symbolClass.method("inspect", [], inspectSymbol);
symbolClass.method(["length", "size"], [], (self) => symbolString(self).length);
symbolClass.method("empty?", [], (self) => symbolString(self).byteLength === 0);
symbolClass.method("encoding", [], (self) => encodingObject(symbolString(self).encoding));
symbolClass.method(["succ", "next"], [], (self) => symbolFromString(successorOf(symbolString(self))));
symbolClass.method("end_with?", [param.rest], (self, suffixes) => endsWithAny(symbolString(self), suffixes));

symbolClass.method(["[]", "slice"], [param.value, param.optionalValue, param.cell], (self, index, count, cell) =>
  element(symbolString(self), index, count, cell),
);

for (const name of CASE_METHODS) {
  symbolClass.method(name, [param.rest], (self, options) =>
    symbolFromString(changeCase(symbolString(self), name, options)),
  );
}

function declareComparison(name: string, compare: (left: RString, right: RString) => Value): void {
  symbolClass.method(name, [param.value], (self, other) =>
    other instanceof RSymbol ? compare(symbolString(self), symbolString(other)) : null,
  );
}

declareComparison("<=>", compareStrings);
declareComparison("casecmp", compareIgnoringCase);
declareComparison("casecmp?", equalIgnoringCase);
