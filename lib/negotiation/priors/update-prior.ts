import { HallError } from "@/lib/errors/hall-error";
import { findMemory } from "@/lib/memory/find-memories";
import { writeBatch } from "@/lib/memory/write-batch";
import { MEDIATOR_HANDLE } from "@/lib/messages/message";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { priorKey } from "../records/keys";
import type { Metrics } from "../schemas/quality";
import { addEpisode, priorSchema } from "./prior";

/** Counts a session once, however often it is called. */
export async function updatePrior(
  hall: Hall,
  room: Room,
  topic: string,
  shortId: string,
  { mpc, provenance_weight }: Metrics,
): Promise<void> {
  const key = priorKey(topic);
  const memory = await findMemory(hall, room, key);
  const prior = priorSchema.safeParse(memory?.value).data;
  if (memory && !prior) {
    throw new HallError("conflict", "It holds something other than a prior. Move or delete it.");
  }
  const value = addEpisode(prior, topic, { session: shortId, mpc, provenance_weight });
  if (value !== prior) await writeBatch(hall, room, [{ key, value, created_by: MEDIATOR_HANDLE }]);
}
