import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { lineAsMessage } from "@/components/room/activity/narrate-line";
import type { Message } from "@/lib/modules/messages/contract";
import { roomNameOf } from "@/lib/modules/rooms/contract";
import { getTalk, type TalkView } from "@/lib/modules/sessions/contract";

/** The talk of every session that these messages mention. A line is not itself stored as a message. */
export function useSpokenLines(messages: readonly Message[]): Message[] {
  const channels = new Set(messages.map(({ room_name }) => room_name));
  const sessions = [...channels].filter((channel) => channel !== roomNameOf(channel));
  return useQueries({
    queries: sessions.map((room) => operationQuery(getTalk, { room })),
    combine,
  });
}

function combine(results: UseQueryResult<TalkView>[]): Message[] {
  return results.flatMap(({ data }) =>
    data ? data.thread.map((line) => lineAsMessage(data.session ?? "", line)) : [],
  );
}
