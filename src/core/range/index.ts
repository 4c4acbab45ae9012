import "./create.ts";
