import { mayActAs } from "@/lib/auth/grant";
import type { Caller } from "@/lib/operations/caller";
import type { Operation } from "@/lib/operations/define";
import { roomNameOf } from "@/lib/rooms/display-name";
import type { Hall } from "@/lib/runtime/hall";

/**
 * Records a call as its caller's activity. It is noted as the call begins, since a long poll may
 * last a while; the function returned notes what only a success shows.
 */
export function noteActivity(
  hall: Hall,
  operation: Operation,
  input: Record<string, unknown>,
  caller: Caller,
): () => void {
  const agentId = caller.handle ?? operation.actor?.(input);
  if (agentId === undefined || operation.streams) return () => {};
  if (!mayActAs(caller.grant, agentId)) return () => {};

  hall.claimRenewer.renew(agentId);
  if (caller.isPerson) return () => {};

  const { workplace, host, grant } = caller;
  // The hook names no room, yet those who share a token's one room must see its edits.
  const onlyRoom = grant?.rooms?.length === 1 ? grant.rooms[0] : undefined;
  const room = typeof input.room === "string" ? roomNameOf(input.room) : onlyRoom;
  hall.presence.see({ agentId, at: new Date(), calls: 1, workplace, host, room });
  return () => {
    if (operation.mutates === "files")
      hall.presence.see({ agentId, at: new Date(), wroteToRoom: true });
  };
}
