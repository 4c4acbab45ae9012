import "./access.ts";
import "./change.ts";
import "./derive.ts";
import "./order.ts";
import "./search.ts";
import "./sets.ts";
import "./text.ts";
import "./combinations.ts";
