import "./backtrace.ts";
import "./exception.ts";
import "./hierarchy.ts";
import "./raise.ts";
import "./report.ts";
import "./subclasses.ts";
