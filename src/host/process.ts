import { readFileSync, writeSync } from "node:fs";
import { SystemFailure, errorCode } from "./errors.ts";
import { simulation } from "./simulation.ts";
import { runUtility } from "./utility.ts";

// This process and the machine that it runs on.

function os(): typeof import("node:os") {
  return process.getBuiltinModule("node:os");
}

export function processId(): number {
  return process.pid;
}

export function parentProcessId(): number {
  return process.ppid;
}

export type Identity = "uid" | "euid" | "gid" | "egid";

export function getIdentity(kind: Identity): number {
  return process[`get${kind}`]!();
}

export function setIdentity(kind: Identity, id: number): void {
  process[`set${kind}`]!(id);
}

export function supplementaryGroups(): number[] {
  return process.getgroups!();
}

export function setSupplementaryGroups(ids: readonly number[]): void {
  process.setgroups!(ids);
}

export function initializeGroups(user: string, group: number): void {
  (process as unknown as { initgroups(user: string, group: number): void }).initgroups(user, group);
}

/** Such as `16.0`. */
export function unicodeVersion(): string {
  return process.versions.unicode!;
}

export function setTitle(title: string): void {
  process.title = title;
}

/** In seconds. */
export function processorTimes(): { user: number; system: number } {
  if (simulation !== null) return { user: simulation.processorSeconds(), system: 0 };
  const { user, system } = process.cpuUsage();
  return { user: user / 1e6, system: system / 1e6 };
}

export function processorCount(): number {
  return simulation?.processorCount ?? os().availableParallelism();
}

export function getPriority(pid: number): number {
  return os().getPriority(pid);
}

export function setPriority(pid: number, priority: number): void {
  os().setPriority(pid, Math.max(-20, Math.min(19, priority)));
}

export function systemNames(): Record<"sysname" | "nodename" | "release" | "version" | "machine", string> {
  const { type, hostname, release, version, machine } = os();
  return { sysname: type(), nodename: hostname(), release: release(), version: version(), machine: machine() };
}

export function platform(): { cpu: string; system: string } {
  return { cpu: { x64: "x86_64", arm64: "aarch64" }[process.arch as string] ?? process.arch, system: process.platform };
}

/** The numbers of errors or signals on this system, by their C names. */
export function systemConstants(kind: "errno" | "signals"): Readonly<Record<string, number | undefined>> {
  const { os: constants } = (process as unknown as { binding(name: string): { os: never } }).binding("constants");
  return constants[kind];
}

/** What Node has no call for comes from Linux's `/proc`. */
function processFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid === 0 ? "self" : pid}/${name}`, "latin1");
  } catch (thrown) {
    throw errorCode(thrown) === "ENOENT"
      ? new SystemFailure(process.platform === "linux" ? "ESRCH" : "ENOSYS")
      : thrown;
  }
}

export function processStatistics(pid: number): Record<"group" | "session" | "childUser" | "childSystem", number> {
  const text = processFile(pid, "stat");
  const fields = text
    .slice(text.lastIndexOf(")") + 2)
    .split(" ")
    .map(Number);
  return { group: fields[2], session: fields[3], childUser: fields[13] / 100, childSystem: fields[14] / 100 };
}

/** In the order of their numbers. */
export const RESOURCES =
  "CPU FSIZE DATA STACK CORE RSS NPROC NOFILE MEMLOCK AS LOCKS SIGPENDING MSGQUEUE NICE RTPRIO RTTIME".split(" ");

export const UNLIMITED = 2n ** 64n - 1n;

export function resourceLimit(resource: number): [soft: bigint, hard: bigint] {
  if (RESOURCES[resource] === undefined) throw new SystemFailure("EINVAL");
  const row = processFile(0, "limits").split("\n")[resource + 1];
  const [soft, hard] = row.match(/\d+|unlimited/g)!.map((limit) => (limit === "unlimited" ? UNLIMITED : BigInt(limit)));
  return [soft, hard];
}

/** The option of the `prlimit` program, which stands in for the call that Node lacks. */
export function limitOption(resource: number, soft: bigint, hard: bigint): string {
  if (RESOURCES[resource] === undefined || soft > hard) throw new SystemFailure("EINVAL");
  const limits = [soft, hard].map((limit) => (limit >= UNLIMITED ? "unlimited" : String(limit)));
  return `--${RESOURCES[resource].toLowerCase()}=${limits.join(":")}`;
}

export function setResourceLimit(resource: number, soft: bigint, hard: bigint): void {
  const { status } = runUtility("prlimit", [`--pid=${process.pid}`, limitOption(resource, soft, hard)]);
  if (status !== 0) throw new SystemFailure("EPERM");
}

/** For the command's own messages, when there is no VM to write them. */
export function writeDirectly(fd: 1 | 2, text: string | Uint8Array): void {
  for (let rest = Buffer.from(text); rest.length > 0;) {
    try {
      rest = rest.subarray(writeSync(fd, rest));
    } catch (thrown) {
      if (errorCode(thrown) === null) throw thrown;
      if (errorCode(thrown) !== "EAGAIN") return;
    }
  }
}

export function exitProcess(status: number): never {
  process.exit(status);
}

/** Runs rutile again with our standard streams, and waits for it. */
export function runThisCommand(args: readonly string[]): { status: number | null; signal: string | null } {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync(process.execPath, [process.argv[1], ...args], { stdio: "inherit" });
}
