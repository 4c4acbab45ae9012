import "./autoload.ts";
import "./require.ts";
import "./run.ts";
