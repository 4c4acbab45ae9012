import "./create.ts";
import "./arithmetic.ts";
import "./enumerator.ts";
import "./yielder.ts";
