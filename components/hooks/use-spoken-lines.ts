import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { lineAsMessage } from "@/components/room/activity/narrate-line";
import type { Message } from "@/lib/messages/message";
import { roomNameOf } from "@/lib/rooms/display-name";
import { getTalk } from "@/lib/table/operations";
import type { TalkView } from "@/lib/table/schemas/talk";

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
