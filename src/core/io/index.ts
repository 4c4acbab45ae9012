import { core } from "../../vm/library.ts";
import "./control.ts";
import "./globals.ts";
import "./kernel.ts";
import "./open.ts";
import "./reading.ts";
import "./select.ts";
import "./writing.ts";

core.class("IO::TimeoutError", { superclass: "IOError" });
