import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { RUTILE } from "../scripts/paths.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "rutile gems [é] ")));
afterAll(() => rmSync(root, { recursive: true }));

function write(directory: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(root, directory, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

interface Details {
  readonly home?: string;
  readonly files?: Record<string, string>;
  readonly needs?: Record<string, string>;
  readonly extension?: string;
}

/** Lays a gem out as `gem install` does. */
function install(name: string, version: string, { home = "home", files, needs = {}, extension }: Details = {}): void {
  const full = `${name}-${version}`;
  write(`${home}/gems/${full}`, files ?? { [`lib/${name.replace("-", "/")}.rb`]: `puts "${full}"` });
  const lines = [
    `# stub: ${name} ${version} ruby lib${extension ? `\n# stub: ${extension}` : ""}\n`,
    `Gem::Specification.new("${name}", "${version}") do |s|`,
    `s.bindir, s.extensions = "exe", ${JSON.stringify(extension ? [extension] : [])}`,
    `s.executables = ${JSON.stringify(files?.[`exe/${name}`] ? [name] : [])}`,
    ...Object.entries(needs).map(([other, requirement]) => `s.add_runtime_dependency "${other}", "${requirement}"`),
    "end",
  ];
  write(home, { [`specifications/${full}.gemspec`]: lines.join("\n") });
}

function run(args: string[], directory: string = "", variables: Record<string, string> = {}): string {
  const env = { LANG: "C.UTF-8", GEM_PATH: join(root, "home"), ...variables };
  const { stdout, stderr } = spawnSync(process.execPath, [RUTILE, "-w", ...args], {
    cwd: join(root, directory),
    env,
    encoding: "utf8",
  });
  return (stdout + stderr).replaceAll(root, "ROOT");
}

function missing(...features: string[]): string[] {
  return ["-e", "ARGV.each { begin; require it; rescue LoadError => e; puts e.message; p e.path; end }", ...features];
}

for (const version of ["1.0.0", "2.0.0", "3.0.0.beta"]) install("base", version);
install("strict", "1.0.0", { needs: { base: "< 2", json: ">= 0" } });
install("tool", "1.0.0", {
  needs: { base: ">= 0", strict: ">= 0" },
  files: { "exe/tool": 'require "base"; p ARGV' },
});
install("fast", "1.0.0", {
  extension: "ext/extconf.rb",
  files: { "lib/fast.rb": 'require_relative "fast/native"', "lib/fast/native.so": "" },
});
install("unbuilt", "1.0.0", {
  extension: "ext/extconf.rb",
  files: { "lib/unbuilt.rb": 'require "unbuilt_ext"', "ext/extconf.rb": 'create_makefile "unbuilt_ext"' },
});
install("net-vendored", "1.0.0", { home: "project/vendor/bundle/ruby/4.0.0" });
write("project", {
  ".bundle/config": '---\nBUNDLE_PATH: "vendor/bundle"\n',
  "local/local.gemspec": 'Gem::Specification.new { |s| s.name = "local"; s.version = File.read("VERSION") }',
  "local/VERSION": "0.1.0",
  "local/lib/local.rb": 'puts "local"',
  Gemfile: `\uFEFFsource "https://gems.example"
    gem "base"
    gem "net-vendored"
    gem "tool", require: false
    gem "absent", platforms: :jruby
    group(:test) { gem "local", path: "local" }`,
  "Gemfile.lock": [
    "PATH\n  remote: local\n  specs:\n    local (0.1.0)\n",
    "GEM\n  specs:\n    absent (1.0.0-java)\n    base (1.0.0)\n    net-vendored (1.0.0)\n    strict (1.0.0)",
    "    tool (1.0.0)\n      base\n",
  ]
    .join("\n")
    .replaceAll("\n", "\r\n"),
});

test("a program that misses no file loads nothing for gems", () => {
  expect(run(["-rjson", "-e", "p $LOADED_FEATURES.grep(/rubygems/)"])).toBe("[]\n");
});

test("require takes the newest release, also from the user's own directory", () => {
  install("mine", "1.0.0", { home: "user/.local/share/gem/ruby/3.4.0" });
  const variables = { GEM_HOME: join(root, "home"), GEM_PATH: "", HOME: join(root, "user") };
  expect(run(["-rbase", "-rmine", "-e", ""], "", variables)).toBe("base-2.0.0\nmine-1.0.0\n");
});

test("-S runs a gem's command, with versions that suit all of its dependencies", () => {
  expect(run(["-S", "tool", "one"])).toBe('base-1.0.0\n["one"]\n');
});

test("a version that conflicts with an active one is refused", () => {
  expect(run(missing("base", "strict"))).toContain("can't activate base-1.0.0, already activated base-2.0.0");
});

test("a C extension's LoadError names its gem, whether or not it was built", () => {
  write("plain", { "loose.so": "" });
  expect(run(["-Iplain", ...missing("fast", "unbuilt", "loose", "nothing")]).split("\n")).toEqual([
    "cannot load such file -- ROOT/home/gems/fast-1.0.0/lib/fast/native (the gem fast needs a C extension, which rutile cannot load)",
    '"ROOT/home/gems/fast-1.0.0/lib/fast/native"',
    "cannot load such file -- unbuilt_ext (the gem unbuilt needs a C extension, which rutile cannot load)",
    '"unbuilt_ext"',
    "cannot load such file -- loose (ROOT/plain/loose.so is a C extension, which rutile cannot load)",
    '"loose"',
    "cannot load such file -- nothing",
    '"nothing"',
    "",
  ]);
});

test("Bundler.require loads the locked versions by group", () => {
  const program = "Bundler.require; puts '-'; Bundler.require(:test)";
  expect(run(["-rbundler", "-e", program], "project/local/lib")).toBe("base-1.0.0\nnet-vendored-1.0.0\n-\nlocal\n");
});

test("CRuby's `bundle exec` sets the bundle up, and hides other gems", () => {
  const output = run(missing("base", "fast", "absent"), "project", { RUBYOPT: "-r/usr/lib/ruby/4.0.0/bundler/setup" });
  expect(output).toContain("base-1.0.0\ncannot load such file -- fast\n");
  expect(output).toContain("(absent 1.0.0 is in ROOT/project/Gemfile.lock but is not installed)");
});

test("-S bundle exec runs a command of the bundle", () => {
  expect(run(["-S", "bundle", "exec", "tool", "two"], "project")).toBe('base-1.0.0\n["two"]\n');
});

test("without Bundler, the lock file supplies the gems that are nowhere else", () => {
  expect(run(missing("base", "net/vendored", "local"), "project")).toBe("base-2.0.0\nnet-vendored-1.0.0\nlocal\n");
});

test("a gem that asks whether there is a GVL is told so", () => {
  write("adapted", {
    "concurrent/utility/engine.rb": "module Concurrent; extend Module.new { def on_cruby? = false }; end",
  });
  expect(run(["-Iadapted", "-rconcurrent/utility/engine", "-e", "p Concurrent.on_cruby?"])).toBe("true\n");
});

test("threads may ask for one gem at once", () => {
  const program = "4.times.map { Thread.new { require 'strict' } }.each(&:join); p $:.grep(/strict/).size";
  expect(run(["--stress", "-e", program], "", { RUBY_THREAD_TIMESLICE: "1" })).toBe("strict-1.0.0\n1\n");
});

test("a damaged lock file stops Bundler, and no other program", () => {
  write("merged", { "Gemfile.lock": "<<<<<<< HEAD\nGIT\n  specs:\n    a (1)\nGEM\n  specs:\n    b (x y)" });
  expect(run(missing("nothing"), "merged")).toBe('cannot load such file -- nothing\n"nothing"\n');
  expect(run(["-rbundler/setup", "-e", ""], "merged")).toContain("ROOT/merged/Gemfile.lock contains merge conflicts");
});
