import type { Room } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import type { Queries } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asJson } from "@/lib/platform/db/steps";
import type { Task } from "../plan";

export type Evidence = Pick<Task, "done_by" | "done_at" | "branch" | "commit" | "landed">;
export type EvidenceByUid = ReadonlyMap<string, Evidence>;

export const NO_EVIDENCE: Evidence = {
  done_by: null,
  done_at: null,
  branch: null,
  commit: null,
  landed: null,
};

/** Of these tasks, or of all the room's. */
export function readEvidence(
  { db }: Context,
  room: Room,
  uids?: readonly string[],
): Promise<EvidenceByUid> {
  // As one value: the embedded database takes long to hand over thousands of rows.
  const read = async (only: Prisma.Sql): Promise<EvidenceByUid> => {
    const [row] = await db.query<{ rows: string | null }>(Prisma.sql`
      SELECT json_agg(found ORDER BY uid)::text AS rows FROM (
        SELECT uid, done_by, branch, commit, landed,
          to_char(done_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS done_at
        FROM task_evidence WHERE room_id = ${room.id} ${only}
      ) AS found`);
    const rows = JSON.parse(row?.rows ?? "[]") as (Evidence & { uid: string })[];
    return new Map(rows.map(({ uid, ...evidence }) => [uid, evidence]));
  };
  return uids
    ? read(Prisma.sql`AND uid = ANY (${uids})`)
    : db.cached(["task_evidence"], `evidence ${room.id}`, () => read(Prisma.empty));
}

/** Replaces each task's evidence. A branch that is known stays unless another is given. */
export async function saveEvidence(
  db: Queries,
  room: Room,
  rows: readonly (Partial<Evidence> & { uid: string })[],
): Promise<void> {
  if (rows.length === 0) return;
  await db.$executeRaw`
    INSERT INTO task_evidence (room_id, uid, done_by, done_at, branch, commit, landed)
    SELECT ${room.id}::uuid, * FROM json_to_recordset(${asJson(rows)}) AS given(
      uid text, done_by text, done_at timestamptz, branch text, commit text, landed boolean
    )
    ON CONFLICT (room_id, uid) DO UPDATE SET
      done_by = excluded.done_by, done_at = excluded.done_at, commit = excluded.commit,
      landed = excluded.landed, branch = coalesce(excluded.branch, task_evidence.branch)`;
}

/** When each task landed, for those that landed later than they were ticked. */
export async function readLandingTimes({ db }: Context, room: Room): Promise<Map<string, string>> {
  const rows = await db.prisma.taskEvidence.findMany({
    where: { roomId: room.id, landed: true, landedAt: { not: null } },
    select: { uid: true, landedAt: true },
  });
  return new Map(
    rows.flatMap(({ uid, landedAt }) => (landedAt ? [[uid, landedAt.toISOString()]] : [])),
  );
}
