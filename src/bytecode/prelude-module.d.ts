/** The Ruby files of `src/core`, which the build compiles. A module that several files reopen appears once for each. */
declare module "rutile:prelude" {
  const modules: readonly import("./prelude.ts").PreludeModule[];
  export default modules;
}
