import type { Queries } from "@/lib/db/database";
import { HallError } from "@/lib/errors/hall-error";
import { findName } from "@/lib/text/names";
import { type Grant, mayActAs } from "./grant";

/** Keeps a guest from sitting, speaking and being given tasks as one of the room's members. */
export async function requireFreeName(
  db: Queries,
  room: string,
  name: string,
  grant: Grant | undefined,
): Promise<void> {
  if (mayActAs(grant, name)) return;
  const tokens = await db.token.findMany({
    where: {
      revokedAt: null,
      OR: [{ rooms: { isEmpty: true } }, { rooms: { has: room.normalize() } }],
    },
    select: { handle: true },
  });
  const handles = tokens.flatMap(({ handle }) => handle ?? []);
  if (findName(name, handles) === undefined) return;
  throw new HallError(
    "conflict",
    `The name ${name} belongs to a member. Add an initial to it, or sign in if it is yours.`,
    { code: "name_taken" },
  );
}
