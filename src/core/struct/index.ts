import "./data.ts";
import "./struct.ts";
