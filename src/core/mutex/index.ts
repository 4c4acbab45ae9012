import "./condition-variable.ts";
import "./monitor.ts";
import "./mutex.ts";
