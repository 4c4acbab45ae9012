import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { RUTILE } from "../scripts/paths.ts";
import { run } from "../scripts/subprocess.ts";

// These figures are this VM's own, so CRuby cannot give the expected output.

const cwd = mkdtempSync(join(tmpdir(), "rutile-objspace-"));
afterAll(() => rmSync(cwd, { recursive: true }));

async function ruby(source: string, env: Record<string, string> = {}): Promise<string> {
  const result = await run([RUTILE, "-robjspace", "-rjson", "-e", source], { cwd, timeoutSeconds: 120, env });
  expect(result).toMatchObject({ status: 0, stderr: "" });
  return result.stdout;
}

/** One object in V8's heap snapshot. */
interface HeapNode {
  readonly name: string;
  readonly size: number;
  readonly edges: Map<string, number>;
}

function readSnapshot(path: string): HeapNode[] {
  type Meta = { node_fields: string[]; edge_types: string[][] };
  type Snapshot = { snapshot: { meta: Meta }; nodes: number[]; edges: number[]; strings: string[] };
  const { snapshot, nodes, edges, strings } = JSON.parse(readFileSync(path, "utf8")) as Snapshot;
  const { node_fields: fields, edge_types: types } = snapshot.meta;
  let edge = 0;
  return Array.from({ length: nodes.length / fields.length }, (_, index) => {
    const field = (name: string): number => nodes[index * fields.length + fields.indexOf(name)];
    const named = new Map<string, number>();
    for (const end = edge + 3 * field("edge_count"); edge < end; edge += 3) {
      const isNamed = ["property", "internal"].includes(types[0][edges[edge]]);
      if (isNamed) named.set(strings[edges[edge + 1]], edges[edge + 2] / fields.length);
    }
    return { name: strings[field("name")], size: field("self_size"), edges: named };
  });
}

test("memsize_of agrees with V8's heap snapshot", async () => {
  writeFileSync(join(cwd, "hook.cjs"), 'process.on("exit", () => require("node:v8").writeHeapSnapshot("heap.json"));');
  const printed = await ruby(
    `class Box; def initialize(*items) = (@a, @b, @c = items); end
    100.times { Box.new }
    $box = Box.new("a marker that is long enough".upcase, [1, :two, nil].dup, 1.5)
    puts JSON.generate([$box, *%i[@a @b].map { $box.instance_variable_get(it) }].map { ObjectSpace.memsize_of(it) })`,
    { NODE_OPTIONS: "--require ./hook.cjs" },
  );
  const nodes = readSnapshot(join(cwd, "heap.json"));
  const follow = (node: HeapNode | undefined, name: string): HeapNode | undefined => nodes[node?.edges.get(name) ?? -1];
  const box = nodes.find((node) => follow(follow(node, "s0"), "content")?.name === "A MARKER THAT IS LONG ENOUGH");
  const sizeAlong = (node: HeapNode | undefined, ...path: string[]): number =>
    node!.size + (path.length === 0 ? 0 : sizeAlong(follow(node, path[0]), ...path.slice(1)));
  expect(JSON.parse(printed)).toEqual([
    sizeAlong(box),
    sizeAlong(follow(box, "s0"), "content"),
    sizeAlong(follow(box, "s1"), "elements", "elements"),
  ]);
});

test("dump and the shape tree show real layouts", async () => {
  const printed = await ruby(`class Point; attr_writer :a, :b, :c; end
    first, second, third = Array.new(3) { Point.new }
    first.a = first.b = first.c = "text"
    second.c = 1
    second.freeze
    third.c = 2
    third.a = 3
    buffer = "x" * 5000
    20.times { buffer.setbyte(it, 65); buffer << "y" }
    dumps = [first, second, third, buffer, "x"].map { JSON.parse(ObjectSpace.dump(it)) }
    shapes = ObjectSpace.dump_shapes(output: :string).lines.to_h { JSON.parse(it).then { [it["id"], it] } }
    p dumps.first(3).map { shapes[it["shape_id"]].values_at("shape_type", "edge_name", "depth") }
    p dumps.last(2).map { it.values_at("storage", "bytesize") }
    puts ObjectSpace.shape_tree(Point).gsub(/shape \\d+/, "shape N")`);
  expect(printed).toBe(`[["IVAR", "@a", 3], ["FROZEN", nil, 2], ["IVAR", "@a", 2]]
[["buffer", 5020], ["string", 1]]
Point (shape N, 4 inline slots)
@c (shape N, slot 0)
├─ @b (shape N, slot 1)
│  @a (shape N, slot 2)
├─ @a (shape N, slot 1)
└─ frozen (shape N)
`);
});

test("GC.stat counts V8's own collections", async () => {
  const printed = await ruby(`before = GC.stat
    $last = Array.new(1000) { it.to_s } until GC.count > before[:count]
    p GC.latest_gc_info(:gc_by), GC.stat(:total_allocated_bytes) > before[:total_allocated_bytes]
    $kept = Array.new(200_000) { [it] }
    GC.start
    full = GC.stat
    $kept.clear
    compacted = GC.compact
    p GC.stat(:major_gc_count) > full[:major_gc_count], GC.stat(:compact_count)
    p full[:heap_used_bytes] - compacted[:after][:heap_used_bytes] > 200_000 * ObjectSpace.memsize_of([1]) / 2
    p GC.stat_heap(:old_space, :heap_used_bytes).positive?`);
  expect(printed).toBe(":v8\ntrue\ntrue\n1\ntrue\ntrue\n");
});
