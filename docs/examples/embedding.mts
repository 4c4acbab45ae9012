import { Ruby, RubyError, type RubyObject } from "rutile";

const prices = new Map([
  ["tea", 3.5],
  ["cake", 4.5],
]);

await using ruby = new Ruby({ stdout: (text) => process.stdout.write(text.replace(/^(?=.)/gm, "[ruby] ")) });

// Ruby waits for the promise.
await ruby.define("price_of", async (item: string) => prices.get(item));

const cart = await ruby.run<RubyObject>(`
  class Cart
    attr_reader :total

    def initialize = @total = 0

    def add(item, count: 1)
      price = price_of(item) or raise KeyError, "no price for #{item}"
      puts "#{count} × #{item}"
      @total += count * price
    end
  end
  Cart.new`);

await cart.invoke("add", { args: ["tea"], keywords: { count: 2 } });
await cart.call("add", "cake");
console.log("total", await cart.call<number>("total"));

try {
  await cart.call("add", "caviar");
} catch (error) {
  if (error instanceof RubyError) console.log(`${error.rubyClass}: ${error.message}`);
}

await ruby.run("loop {}", { signal: AbortSignal.timeout(100) }).catch((error: Error) => console.log(error.name));
