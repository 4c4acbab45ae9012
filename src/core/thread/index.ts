import "./group.ts";
import "./interrupts.ts";
import "./locals.ts";
import "./sleep.ts";
import "./thread.ts";
