import { core } from "../../vm/library.ts";
import "./calls.ts";
import "./catch.ts";

core.class("Object", { includes: ["Kernel"] });
