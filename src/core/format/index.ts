import "./format.ts";
