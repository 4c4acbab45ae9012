import "./compose.ts";
import "./create.ts";
import "./reflection.ts";
