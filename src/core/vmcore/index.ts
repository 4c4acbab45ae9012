import "./arrays.ts";
import "./types.ts";
