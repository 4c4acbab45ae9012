import { defineConfig } from "vitest/config";
import { PRELUDE_MODULE, buildPrelude } from "./scripts/build/prelude.ts";

export default defineConfig({
  plugins: [
    {
      name: PRELUDE_MODULE,
      resolveId: (id) => (id === PRELUDE_MODULE ? `\0${id}` : null),
      load: (id) => (id === `\0${PRELUDE_MODULE}` ? buildPrelude().source : null),
    },
  ],
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 180_000,
    maxConcurrency: 2,
  },
});
