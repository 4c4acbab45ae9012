// Prints the methods and constants of core classes that only one of CRuby and rutile has.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT, RUTILE } from "./paths.ts";
import { run } from "./subprocess.ts";

interface Listing {
  readonly ancestors: readonly string[];
  readonly members: ReadonlySet<string>;
}
type Listings = ReadonlyMap<string, Listing>;

const { values: options } = parseArgs({ options: { ruby: { type: "string", default: process.env.CRUBY ?? "ruby" } } });

async function list(...ruby: string[]): Promise<Listings> {
  const script = join(ROOT, "scripts/methods/list.rb");
  const result = await run([...ruby, script], { cwd: ROOT, timeoutSeconds: 60 }).catch(() => null);
  if (result?.status !== 0) {
    console.error(result?.stderr ?? `Cannot run ${ruby[0]}. Give a CRuby with --ruby PATH.`);
    process.exit(2);
  }
  const rows = result.stdout.split("\n").filter(Boolean);
  return new Map(
    rows
      .map((row) => row.split("\t"))
      .map(([name, ancestors, ...members]) => [name, { ancestors: ancestors.split(","), members: new Set(members) }]),
  );
}

/** A module's members, without those that it inherits. */
function ownMembers(listings: Listings, name: string): string[] {
  const { ancestors, members } = listings.get(name)!;
  const inherits = (member: string): boolean =>
    ancestors.some((ancestor) => listings.get(ancestor)?.members.has(member)) ||
    (/^(private )?\./.test(member) && listings.get("Class")!.members.has(member.replace(".", "#")));
  return [...members].filter((member) => member.startsWith("::") || !inherits(member));
}

function printAbsent(title: string, present: Listings, other: Listings): void {
  console.log(`${title}:`);
  let [absentCount, total] = [0, 0];
  for (const name of [...present.keys()].sort()) {
    if (!other.has(name)) continue;
    const own = ownMembers(present, name);
    const absent = own.filter((member) => !other.get(name)!.members.has(member));
    total += own.length;
    absentCount += absent.length;
    if (absent.length > 0) console.log(`  ${name}: ${absent.sort().join(", ")}`);
  }
  console.log(`  ${absentCount} of ${total} methods and constants. A module that is absent counts as one constant.`);
}

const theirs = await list(options.ruby, "--disable-gems");
const ours = await list(RUTILE, "--disable-gems");
printAbsent("Only in CRuby", theirs, ours);
printAbsent("Only in rutile", ours, theirs);
