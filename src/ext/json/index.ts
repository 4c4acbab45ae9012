import { defineExtension } from "../../vm/library.ts";
import { declareGenerator } from "./generator-methods.ts";
import { declareParser } from "./parser-methods.ts";

defineExtension("json/ext/parser", declareParser);
defineExtension("json/ext/generator", declareGenerator);
