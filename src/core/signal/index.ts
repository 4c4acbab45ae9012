import "./exceptions.ts";
import "./trap.ts";
