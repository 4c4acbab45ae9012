import "./children.ts";
import "./clock.ts";
import "./exit.ts";
import "./identity.ts";
import "./status.ts";
import "./privileges.ts";
