import "./condition-variable.ts";
import "./mutex.ts";
