import "./arrays.ts";
import "./types.ts";
import "./syntax.ts";
