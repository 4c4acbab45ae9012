// Preloaded into every thread, so that a test can have one worker end when it chooses.
if (require("node:worker_threads").threadId === 1) {
  setInterval(() => process.env.END_FIRST_WORKER && process.exit(1), 5);
}
