// Each extension declares itself here, and is installed when a program requires it.
import "./json/index.ts";
import "./monitor/index.ts";
import "./strscan/index.ts";
import "./stringio/index.ts";
