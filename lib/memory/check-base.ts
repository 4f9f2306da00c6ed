import { HallError } from "@/lib/errors/hall-error";
import type { MemoryRow } from "./memory-rows";

/** What a writer last read. */
export interface Base {
  readonly key: string;
  readonly base_version?: number | null;
  readonly base_hash?: string | null;
}

export function checkBase(
  { key, base_version, base_hash }: Base,
  row: MemoryRow | undefined,
): void {
  const version = row?.version ?? 0;
  const hash = row?.hash ?? "";
  if ((base_version ?? version) === version && (base_hash ?? hash) === hash) return;

  const detail = row
    ? `"${key}" has changed since it was read: it is at version ${version}, by ${row.updatedBy}. Read it again, merge, and retry.`
    : `"${key}" does not exist now. To create it, write it without a base.`;
  throw new HallError("conflict", detail, {
    code: "stale_version",
    key,
    current_version: version,
    current_hash: row?.hash ?? null,
  });
}
