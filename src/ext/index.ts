// Each extension declares itself here, and is installed when a program requires it.
import "./monitor/index.ts";
