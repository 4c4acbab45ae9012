// Each extension declares itself here, and is installed when a program requires it.
import "./etc/index.ts";
import "./fcntl/index.ts";
import "./io/index.ts";
import "./json/index.ts";
import "./monitor/index.ts";
import "./rbconfig/index.ts";
import "./stringio/index.ts";
import "./strscan/index.ts";
