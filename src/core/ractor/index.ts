import "./hooks.ts";
import "./io.ts";
import "./port.ts";
import "./portables.ts";
import "./ractor.ts";
import "./sharing.ts";
