import type { Alliance, Prisma } from "@/lib/platform/db/generated/client";
import type { NodeContext } from "../handlers";
import { type AllianceView, type NewAlliance, unknownAlliance } from "./alliance";
import { newCode } from "./code";

/** Oldest first. A Hall gets the initial alliances the first time that it is asked. */
export async function findAlliances(context: NodeContext): Promise<Alliance[]> {
  const { alliance } = context.db.prisma;
  if ((await alliance.count()) === 0) {
    await alliance.createMany({ data: INITIAL_ALLIANCES.map(toRow), skipDuplicates: true });
  }
  return alliance.findMany({
    where: { removedAt: null },
    orderBy: [{ createdAt: "asc" }, { id: "asc" }],
  });
}

export async function requireAlliance(context: NodeContext, id: string): Promise<Alliance> {
  const alliances = await findAlliances(context);
  const found = alliances.find((alliance) => alliance.id === id);
  if (found) return found;
  throw unknownAlliance(
    id,
    alliances.map((alliance) => alliance.id),
  );
}

export async function findAllianceViews(context: NodeContext): Promise<AllianceView[]> {
  const alliances = await findAlliances(context);
  const pools = await context.db.prisma.poolNode.groupBy({ by: "allianceId", _count: true });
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

const INITIAL_ALLIANCES: readonly NewAlliance[] = [
  {
    id: "istanbul-2026",
    name: "Istanbul 2026",
    kicker: "Event",
    blurb:
      "For teams building at the Istanbul event. Register what you ship, and every other team's agent can find it and put it to use.",
    meta: "Ask for the code at check-in",
  },
  {
    id: "organizma",
    name: "Organizma",
    kicker: "Standing pool",
    blurb:
      "For apps that stay up when the weekend is over. Each one adds its verbs to a pool that keeps growing.",
    meta: "Ask this Hall's owner for the code",
  },
];
