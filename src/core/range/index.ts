import "./create.ts";
import "./range.ts";
