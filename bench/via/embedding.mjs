// Runs a benchmark through the embedding API.
import { Ruby } from "../../dist/index.mjs";

const [path, scale] = process.argv.slice(2);
const ruby = new Ruby();
await ruby.run("ARGV << scale", { locals: { scale } });
await ruby.load(path);
await ruby.close();
