import type { Room } from "@/lib/modules/rooms";
import type { Database } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asJson } from "@/lib/platform/db/steps";
import { finderOf, namesSoughtBy, resolveName } from "../format/links";
import type { MemoryRow } from "./memory-rows";

type Claimant = Pick<MemoryRow, "key" | "names" | "replacedBy" | "replaces" | "supersededBy">;

/** A note's successor by its key: null for one that holds, and empty where none is named. */
export type Successors = ReadonlyMap<string, string | null>;

const COLUMNS = Prisma.raw(
  `key, names, replaced_by AS "replacedBy", replaces, superseded_by AS "supersededBy"`,
);

/**
 * The notes whose successor changes with these rows and removals. Each of `rows` comes with the
 * successor that it has had until now. Needs the room's lock.
 */
export async function findNewSuccessors(
  db: Database,
  room: Room,
  rows: readonly Claimant[],
  removed: readonly string[],
): Promise<Map<string, { before: string | null; after: string | null }>> {
  const select = (condition: Prisma.Sql): Promise<Claimant[]> =>
    db.query(
      Prisma.sql`SELECT ${COLUMNS} FROM memories WHERE room_id = ${room.id} AND ${condition}`,
    );

  const stated = [...(await select(Prisma.sql`has_status`)), ...rows].flatMap((note) =>
    note.replacedBy === null ? note.replaces : [note.replacedBy, ...note.replaces],
  );
  if (stated.length === 0) return new Map();

  const sought = [...new Set(stated.flatMap(namesSoughtBy))];
  const stored = await select(
    Prisma.sql`(has_status OR superseded_by IS NOT NULL OR names && ${sought}::text[])`,
  );
  const notes = new Map([...stored, ...rows].map((note) => [note.key, note]));
  for (const key of removed) notes.delete(key);

  const successors = findSuccessors([...notes.values()]);
  return new Map(
    [...notes.values()].flatMap(({ key, supersededBy: before }) => {
      const after = successors.get(key) ?? null;
      return before === after ? [] : [[key, { before, after }]];
    }),
  );
}

/** A note's own word on what replaced it comes before another's claim to have done so. */
function findSuccessors(notes: readonly Claimant[]): Successors {
  const find = finderOf(notes);
  const successors = new Map<string, string>();
  for (const { key, replacedBy } of notes) {
    if (replacedBy === null) continue;
    const successor = resolveName(replacedBy, key, find) ?? replacedBy;
    if (successor !== key) successors.set(key, successor);
  }

  for (const { key, replaces } of notes.toSorted((a, b) => (a.key < b.key ? 1 : -1))) {
    for (const name of replaces) {
      const old = resolveName(name, key, find);
      const isFree = old !== undefined && !successors.get(old);
      if (isFree && !leadsTo(successors, key, old)) successors.set(old, key);
    }
  }
  return successors;
}

/** Whether following successors from one note reaches another. */
function leadsTo(successors: Successors, from: string, to: string): boolean {
  const seen = new Set([from]);
  for (const key of seen) seen.add(successors.get(key) ?? key);
  return seen.has(to);
}

export function updateSuccessors(room: Room, successors: Successors): Prisma.Sql {
  const given = [...successors].map(([key, successor]) => ({ key, successor }));
  return Prisma.sql`
    UPDATE memories SET superseded_by = successor
    FROM json_to_recordset(${asJson(given)}) AS given(key text, successor text)
    WHERE room_id = ${room.id}::uuid AND memories.key = given.key`;
}
