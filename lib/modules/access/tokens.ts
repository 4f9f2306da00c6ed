import * as z from "zod";
import type * as operations from "./operations";
import { makeToken } from "@/lib/platform/crypto/make-token";
import { hashSecret } from "@/lib/platform/crypto/secrets";
import type { Queries } from "@/lib/platform/db/database";
import type { Token } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { type Grant, mayActAs } from "@/lib/platform/operations/grant";
import { findName } from "@/lib/platform/text/names";
import { MEDIATOR_HANDLE } from "./names";
import type { TokenView } from "./operations";
import type { AccessContext } from "./service";

/** A member under one of these could pass for the Hall or its owner, and read what is meant for them. */
const RESERVED = new Map([
  [MEDIATOR_HANDLE, "the mediator's name"],
  ["owner", "the name of the Hall's owner"],
  ["human", "a name of the Hall's owner"],
  ["filesystem", "the name that edits by hand are given"],
  ["anonymous", "the name that unsigned changes are given"],
]);

const OF_MEMBERS = { handle: { not: null }, revokedAt: null };

export async function createToken(
  context: AccessContext,
  { handle, rooms }: ParsedInputOf<typeof operations.createToken>,
): Promise<OutputOf<typeof operations.createToken>> {
  const reserved = findName(handle.replace(/^@+/, ""), [...RESERVED.keys()]);
  if (reserved) {
    const detail = `handle: ${handle} is ${RESERVED.get(reserved)}. Pick another.`;
    throw new HallError("invalid", detail, { fields: ["handle"] });
  }
  const token = makeToken(handle);
  const names = [...new Set(rooms?.map((room) => room.normalize()))];
  const data = { hash: hashSecret(token), handle, rooms: names };
  return { ...toTokenView(await context.db.prisma.token.create({ data })), token };
}

export async function listTokens(context: AccessContext): Promise<TokenView[]> {
  await context.access.recordUse();
  const rows = await context.db.prisma.token.findMany({
    where: OF_MEMBERS,
    orderBy: { id: "asc" },
  });
  return rows.map(toTokenView);
}

export async function revokeToken(context: AccessContext, id: string): Promise<void> {
  const change = { where: { ...OF_MEMBERS, id }, data: { revokedAt: new Date() } };
  const isId = z.guid().safeParse(id).success;
  if (!isId || (await context.db.prisma.token.updateMany(change)).count === 0) {
    // The id is not quoted, in case it is the token itself.
    const detail = 'No token has that id. List them with "mycelium token ls".';
    throw new HallError("not_found", detail, { code: "token_not_found" });
  }
  await context.access.announceRevocation();
}

function toTokenView({ id, handle, rooms, createdAt, lastUsedAt }: Token): TokenView {
  return {
    id,
    handle: handle ?? "",
    rooms: rooms.length > 0 ? rooms : null,
    created_at: createdAt.toISOString(),
    last_used_at: lastUsedAt?.toISOString() ?? null,
  };
}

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
