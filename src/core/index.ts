// Each folder's index imports its declarations.
import "./kernel/index.ts";
import "./vmcore/index.ts";
