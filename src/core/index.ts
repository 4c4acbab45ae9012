// Each folder's index imports its declarations.
import "./enumerator/index.ts";
import "./hash/index.ts";
import "./kernel/index.ts";
import "./range/index.ts";
import "./vmcore/index.ts";
