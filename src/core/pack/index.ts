import "./pack.ts";
import "./unpack.ts";
