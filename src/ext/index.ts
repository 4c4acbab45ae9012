// Each extension declares itself here, and is installed when a program requires it.
import "./cgi/index.ts";
import "./date/index.ts";
import "./digest/index.ts";
import "./erb/index.ts";
import "./etc/index.ts";
import "./fcntl/index.ts";
import "./io/index.ts";
import "./json/index.ts";
import "./monitor/index.ts";
import "./psych/index.ts";
import "./rbconfig/index.ts";
import "./scheduler/index.ts";
import "./socket/index.ts";
import "./stringio/index.ts";
import "./strscan/index.ts";
import "./zlib/index.ts";
