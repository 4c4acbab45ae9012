import "./lookup.ts";
import "./method.ts";
