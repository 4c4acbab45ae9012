import { readFileSync } from "node:fs";
import type { ByteString } from "../encoding/text.ts";

type Database = "passwd" | "group";

/** The fields of each user or group in the local files. Node cannot ask a directory service. */
export function listAccounts(database: Database): ByteString[][] {
  try {
    const lines = readFileSync(`/etc/${database}`, "latin1").split("\n");
    return lines.filter((line) => /^[^#].*:/.test(line)).map((line) => line.split(":"));
  } catch {
    return [];
  }
}

/** By name or by number. */
export function findAccount(database: Database, key: ByteString | number): ByteString[] | undefined {
  return listAccounts(database).find((fields) => (typeof key === "number" ? Number(fields[2]) : fields[0]) === key);
}
