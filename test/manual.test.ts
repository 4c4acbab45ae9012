import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DIST, ROOT } from "../scripts/paths.ts";
import { run } from "../scripts/subprocess.ts";

// Runs the commands in the manual. docs/development.md describes the convention.

interface Command {
  readonly text: string;
  /** The lines that a `console` block shows after it. */
  readonly output: string[] | null;
}

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : [])),
];
const PROGRAM = "Thread.new { sleep 0.01 }.join\n";
const RECORDING = readFileSync(join(ROOT, "test/lab/fixtures/version-1.json"), "utf8");

/** The reader's own files, as the manual calls them. */
const STAND_INS = {
  "app.rb": PROGRAM,
  "program.rb": PROGRAM,
  "script.rb": PROGRAM,
  "access.log": "127.0.0.1 GET /\n",
  "run.json": RECORDING,
  "before.json": RECORDING,
  "after.json": RECORDING,
};

function commandsIn(page: string): Command[] {
  const commands: Command[] = [];
  for (const [, kind, block] of readFileSync(join(ROOT, page), "utf8").matchAll(/^```(sh|console)\n([^]*?)^```/gm)) {
    for (const line of block.replaceAll("\\\n", "").trimEnd().split("\n")) {
      if (kind === "sh" && line !== "") commands.push({ text: line, output: null });
      else if (line.startsWith("$ ")) commands.push({ text: line.slice(2), output: [] });
      else commands.at(-1)?.output?.push(line);
    }
  }
  // The checkout is built already, and the other npm commands would test it again or install it.
  const built = commands.map((command) => ({ ...command, text: command.text.replace(/^npm ci && /, "") }));
  return built.filter(({ text }) => !text.startsWith("npm "));
}

/** `...` stands for any text, and alone on its line for any lines. */
function patternOf(lines: readonly string[]): RegExp {
  const linePattern = (line: string): string =>
    line.replace(/[^\w\s.]|\.{3}|\./g, (part) => (part === "..." ? ".*" : `\\${part}`));
  return new RegExp(`^${lines.map((line) => (line === "..." ? "(?:.*\\n)*" : `${linePattern(line)}\\n`)).join("")}$`);
}

function makeCheckout(): string {
  const folder = mkdtempSync(join(tmpdir(), "rutile-manual-"));
  for (const copy of ["docs/examples", "."])
    cpSync(join(ROOT, "docs/examples"), join(folder, copy), { recursive: true });
  symlinkSync(DIST, join(folder, "dist"));
  for (const [name, text] of Object.entries(STAND_INS)) writeFileSync(join(folder, name), text);
  return folder;
}

test.concurrent.for(PAGES.filter((page) => commandsIn(page).length > 0))("the commands of %s", async (page) => {
  const checkout = makeCheckout();
  const env = { PATH: `${DIST}:${process.env.PATH}` };
  let cwd = checkout;
  try {
    for (const { text, output } of commandsIn(page)) {
      const { status, stdout } = await run(["sh", "-c", `exec 2>&1; ${text}`], { cwd, env, timeoutSeconds: 120 });
      expect(status, `${text}\n${stdout}`).toBe(Number(/#.*exits with (\d+)/.exec(text)?.[1] ?? 0));
      if (output !== null) expect(stdout, text).toMatch(patternOf(output));
      cwd = join(cwd, /^cd (\S+)/.exec(text)?.[1] ?? "");
    }
  } finally {
    rmSync(checkout, { recursive: true });
  }
});
