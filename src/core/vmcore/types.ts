import { realClassOf } from "../../object/class-of.ts";
import { typeName } from "../../object/describe.ts";
import { newString } from "../../object/string.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";

primitives.method("class_of", [param.value], (_, value) => realClassOf(value));
primitives.method("type_name", [param.value], (_, value) => newString(typeName(value)));
