import "./create.ts";
import "./arithmetic.ts";
