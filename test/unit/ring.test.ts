import { expect, test } from "vitest";
import { OutgoingPacket, Packet, Ring } from "../../src/host/ring.ts";

function packetOf(length: number, seed: number, text: string): Packet {
  const packet = new Packet(length, text);
  for (let index = 0; index < length; index++) packet.words[packet.start + index] = seed + index;
  return packet;
}

function summary(words: readonly number[], text: string): string {
  const sum = words.reduce((total, word) => (Math.imul(total, 31) + word) | 0, 0);
  return `${words.length} ${sum} ${text.length} ${text.slice(0, 3)} ${text.slice(-3)}`;
}

function wordsOf({ words, start, end }: Readonly<Packet>): number[] {
  return [...words.subarray(start, end)];
}

test("packets of every size from several writers arrive whole and in order, as the ring fills and wraps", () => {
  const memory = Ring.allocate(2);
  const reader = new Ring(memory, 1);
  const sizes = [0, 1, 5, 255, 8191, 8192, 8193, 150_000];
  const writers = [0, 1, 2].map((sender) => {
    const waiting = Array.from({ length: 24 }, (_, index) => {
      const text = `<${index}${"\xff".repeat(4 * sizes[(index * 3 + sender) % sizes.length])}${sender}>`;
      const head = packetOf(index % 7 === 0 ? 9000 : 3, -index, "");
      return new OutgoingPacket(head, packetOf(sizes[index % sizes.length], index, index % 5 === 0 ? "" : text));
    });
    const sent = waiting.map(({ head, body }) => summary([...wordsOf(head), ...wordsOf(body)], body.text));
    return { ring: new Ring(memory, 1), waiting, sent, received: [] as string[] };
  });
  while (writers.some(({ waiting }) => waiting.length > 0)) {
    for (const [sender, { ring, waiting }] of writers.entries()) {
      if (waiting.length > 0 && ring.write(sender, waiting[0])) waiting.shift();
    }
    reader.drain((sender, packet) => writers[sender].received.push(summary(wordsOf(packet), packet.text)));
  }
  for (const { sent, received } of writers) expect(received).toEqual(sent);
});
