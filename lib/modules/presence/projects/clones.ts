import { createHash } from "node:crypto";
import type { Context } from "@/lib/platform/context";
import type { Clone, Conflict } from "@/lib/platform/db/generated/client";
import type { NewLogEntry } from "@/lib/platform/events";
import { type Grant, reachesRoom } from "@/lib/platform/operations/grant";
import { normaliseRoot } from "../paths";
import { type ConflictedFile, projectChanged, type Worktree } from "./project";

export type CloneRecord = Omit<Clone, "worktrees"> & { worktrees: Worktree[] };

export type StoredSide = { clone: string; branch: string; worktree: string | null };

export type ConflictRecord = Omit<Conflict, "sides" | "files"> & {
  sides: StoredSide[];
  files: ConflictedFile[];
};

export interface CloneAddress {
  readonly root: string;
  readonly host: string;
  readonly project_id?: string | null;
}

/** A key of fixed length, since paths are longer than an index can hold. */
export function idOf(...parts: readonly unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 20);
}

export function cloneIdOf({ host, root }: CloneAddress): string {
  return idOf(host, normaliseRoot(root));
}

export function projectKeyOf(address: CloneAddress): string {
  return address.project_id ?? cloneIdOf(address);
}

export function readClones({ db }: Context): Promise<CloneRecord[]> {
  const read = (): Promise<Clone[]> => db.prisma.clone.findMany({ orderBy: { root: "asc" } });
  return db.cached(["clones"], "clones", read) as Promise<CloneRecord[]>;
}

export function readConflicts({ db }: Context): Promise<ConflictRecord[]> {
  const read = (): Promise<Conflict[]> =>
    db.prisma.conflict.findMany({ orderBy: [{ since: "asc" }, { id: "asc" }] });
  return db.cached(["conflicts"], "conflicts", read) as Promise<ConflictRecord[]>;
}

/** A token that is kept to some rooms sees the clones that work in them, and its own that have none. */
export function isInView(clone: CloneRecord, grant: Grant | undefined): boolean {
  return (
    reachesRoom(grant, clone.room) || (clone.room === null && clone.reporter === grant?.handle)
  );
}

/** Readers fetch the projects anew, so nobody needs to replay it for long. */
export function projectEntry(room?: string | null): NewLogEntry {
  return projectChanged.entry(
    {},
    { room: room ?? undefined, expiresAt: new Date(Date.now() + 120_000) },
  );
}
