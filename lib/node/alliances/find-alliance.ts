import type { Alliance, Prisma } from "@/lib/db/generated/client";
import type { Hall } from "@/lib/runtime/hall";
import type { AllianceView, NewAlliance } from "./alliance";
import { newCode } from "./code";
import { INITIAL_ALLIANCES } from "./initial-alliances";
import { unknownAlliance } from "./refusals";

/** Oldest first. A Hall gets the initial alliances the first time that it is asked. */
export async function findAlliances(hall: Hall): Promise<Alliance[]> {
  const { alliance } = hall.db.prisma;
  if ((await alliance.count()) === 0) {
    await alliance.createMany({ data: INITIAL_ALLIANCES.map(toRow), skipDuplicates: true });
  }
  return alliance.findMany({
    where: { removedAt: null },
    orderBy: [{ createdAt: "asc" }, { id: "asc" }],
  });
}

export async function requireAlliance(hall: Hall, id: string): Promise<Alliance> {
  const alliances = await findAlliances(hall);
  const found = alliances.find((alliance) => alliance.id === id);
  if (found) return found;
  throw unknownAlliance(
    id,
    alliances.map((alliance) => alliance.id),
  );
}

export async function findAllianceViews(hall: Hall): Promise<AllianceView[]> {
  const alliances = await findAlliances(hall);
  const pools = await hall.db.prisma.poolNode.groupBy({ by: "allianceId", _count: true });
  const sizes = new Map(pools.map((pool) => [pool.allianceId, pool._count]));
  return alliances.map((alliance) => toAllianceView(alliance, sizes.get(alliance.id) ?? 0));
}

export function isLive({ endsAt }: Alliance): boolean {
  return endsAt === null || endsAt.getTime() > Date.now();
}

export function toAllianceView(alliance: Alliance, nodes: number): AllianceView {
  const { id, name, kicker, blurb, meta, href, endsAt } = alliance;
  const ends_at = endsAt?.toISOString() ?? null;
  return { id, name, kicker, blurb, meta, href, live: isLive(alliance), ends_at, nodes };
}

export function toRow(fields: NewAlliance): Prisma.AllianceCreateManyInput {
  const { id, name = id, kicker = "", blurb = "", meta = "", href, ends_at } = fields;
  const endsAt = ends_at === undefined ? null : new Date(ends_at);
  return { id, name, kicker, blurb, meta, href, endsAt, code: newCode() };
}
