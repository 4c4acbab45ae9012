import "./queue.ts";
import "./sized-queue.ts";
