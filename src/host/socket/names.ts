/** Numeric addresses, or none if the name is unknown. Node asks the system's resolver from a thread of its own. */
export async function lookUpHost(name: string): Promise<string[]> {
  try {
    const found = await process.getBuiltinModule("node:dns").promises.lookup(name, { all: true, verbatim: true });
    return found.map(({ address }) => address);
  } catch {
    return [];
  }
}

/** Null if the address has no name. */
export async function lookUpAddress(address: string): Promise<string | null> {
  try {
    return (await process.getBuiltinModule("node:dns").promises.lookupService(address, 0)).hostname;
  } catch {
    return null;
  }
}

/** An entry for each address of each interface that is up. */
export function localAddresses(): [name: string, address: string, netmask: string][] {
  const interfaces = process.getBuiltinModule("node:os").networkInterfaces();
  return Object.entries(interfaces).flatMap(([name, entries = []]) =>
    entries.map(({ address, netmask }): [string, string, string] => [name, address, netmask]),
  );
}
