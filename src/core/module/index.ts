import "./ancestry.ts";
import "./class-variables.ts";
import "./class.ts";
import "./constants.ts";
import "./definition.ts";
import "./method-lists.ts";
import "./module.ts";
import "./visibility.ts";
