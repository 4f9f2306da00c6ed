import * as z from "zod";
import { hashSecret } from "@/lib/crypto/secrets";
import type { Token } from "@/lib/db/generated/client";
import { HallError } from "@/lib/errors/hall-error";
import { MEDIATOR_HANDLE } from "@/lib/messages/message";
import type { OutputOf, ParsedInputOf } from "@/lib/operations/define";
import type { Hall } from "@/lib/runtime/hall";
import { makeToken } from "./make-token";
import type { createToken, TokenView } from "./operations";

const OF_MEMBERS = { handle: { not: null }, revokedAt: null };

export async function issueToken(
  hall: Hall,
  { handle, rooms }: ParsedInputOf<typeof createToken>,
): Promise<OutputOf<typeof createToken>> {
  if (handle.toLowerCase() === MEDIATOR_HANDLE.toLowerCase()) {
    throw new HallError("invalid", `handle: ${handle} is the mediator's name. Pick another.`);
  }
  const token = makeToken(handle);
  const names = [...new Set(rooms?.map((room) => room.normalize()))];
  const data = { hash: hashSecret(token), handle, rooms: names };
  return { ...toTokenView(await hall.db.prisma.token.create({ data })), token };
}

export async function findMemberTokens(hall: Hall): Promise<TokenView[]> {
  await hall.access.recordUse();
  const rows = await hall.db.prisma.token.findMany({ where: OF_MEMBERS, orderBy: { id: "asc" } });
  return rows.map(toTokenView);
}

export async function endToken(hall: Hall, id: string): Promise<void> {
  const change = { where: { ...OF_MEMBERS, id }, data: { revokedAt: new Date() } };
  const isId = z.guid().safeParse(id).success;
  if (!isId || (await hall.db.prisma.token.updateMany(change)).count === 0) {
    // The id is not quoted, in case it is the token itself.
    const detail = 'No token has that id. List them with "mycelium token ls".';
    throw new HallError("not_found", detail, { code: "token_not_found" });
  }
  await hall.access.announceRevocation();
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
