import "./trace-function.ts";
import "./trace-point.ts";
