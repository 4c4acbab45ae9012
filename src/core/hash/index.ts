import "./compare.ts";
import "./derive.ts";
import "./literals.ts";
import "./lookup.ts";
import "./settings.ts";
