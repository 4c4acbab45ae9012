import { core } from "../../vm/library.ts";
import "./calls.ts";
import "./catch.ts";
import "./context.ts";
import "./conversions.ts";
import "./copy.ts";
import "./globals.ts";
import "./main.ts";
import "./object.ts";
import "./unsupported.ts";
import "./variables.ts";
import "./version.ts";

core.class("Object", { includes: ["Kernel"] });
