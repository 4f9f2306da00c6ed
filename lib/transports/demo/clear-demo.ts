import { listMessages } from "@/lib/modules/messages/contract";
import { deleteRoom, getRoom } from "@/lib/modules/rooms/contract";
import { abortNegotiation, getNegotiation } from "@/lib/modules/sessions/contract";
import type { Client } from "../client/client";
import { HANDLES } from "./cast";
import { isDemoRoom } from "./demo-room";

/**
 * Clears up after a demo that was cut short, whose agents will never answer. Its room goes to the
 * trash, unless somebody has written in it; then only its session ends.
 */
export async function clearDemo(client: Client, room: string): Promise<void> {
  if (!isDemoRoom(await client.call(getRoom, { room }))) return;

  const cast: readonly string[] = Object.values(HANDLES);
  const { messages } = await client.call(listMessages, { room, exclude_type: "coordination_*" });

  if (messages.every(({ sender_handle: sender }) => cast.includes(sender))) {
    await client.call(deleteRoom, { room });
  } else if ((await client.call(getNegotiation, { room })).active) {
    await client.call(abortNegotiation, { room });
  }
}
