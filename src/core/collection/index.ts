import "./primitives.ts";
import "./sum.ts";
