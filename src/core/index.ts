// Each folder's index imports its declarations.
import "./comparable/index.ts";
import "./enumerator/index.ts";
import "./fiber/index.ts";
import "./float/index.ts";
import "./hash/index.ts";
import "./integer/index.ts";
import "./kernel/index.ts";
import "./mutex/index.ts";
import "./numeric/index.ts";
import "./queue/index.ts";
import "./range/index.ts";
import "./thread/index.ts";
import "./vmcore/index.ts";
