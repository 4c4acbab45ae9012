import { spawn } from "node:child_process";
import { RUBY_ENVIRONMENT } from "./paths.ts";

export interface RunOptions {
  readonly cwd: string;
  readonly timeoutSeconds: number;
  readonly env?: Readonly<Record<string, string>>;
}

export interface Finished {
  /** Null if a signal ended it. */
  readonly status: number | null;
  readonly timedOut: boolean;
  readonly stdout: string;
  readonly stderr: string;
  readonly seconds: number;
}

/** Output beyond this is dropped, so that a program stuck in a printing loop cannot exhaust memory. */
const MAX_OUTPUT_LENGTH = 16 << 20;

/** Runs a command in a process group of its own, all of which ends with it. */
export function run([command, ...args]: readonly string[], options: RunOptions): Promise<Finished> {
  const started = performance.now();
  const env = { ...RUBY_ENVIRONMENT, ...options.env };
  const child = spawn(command, args, { cwd: options.cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      if (output[stream].length < MAX_OUTPUT_LENGTH) output[stream] += text;
    });
  }
  const endGroup = (): void => {
    try {
      process.kill(-child.pid!, "SIGKILL");
    } catch {
      // Nothing of it is left.
    }
  };
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    endGroup();
  }, options.timeoutSeconds * 1000);
  process.once("exit", endGroup);
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", endGroup);
    child.on("close", (status) => {
      clearTimeout(timer);
      process.off("exit", endGroup);
      resolve({ status, timedOut, ...output, seconds: (performance.now() - started) / 1000 });
    });
  });
}

/** Makes an interrupted script exit normally, which ends the process groups that it started. */
export function exitOnInterrupt(): void {
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
}
