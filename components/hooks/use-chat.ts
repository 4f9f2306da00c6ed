import { useQuery } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import type { Message } from "@/lib/modules/messages/contract";
import { listSessionMessages } from "@/lib/modules/sessions/contract";

const MOST_SHOWN = 50;

/** The newest plain messages in a session, which is what the Say box sends after the plans. */
export function useChat(id: string): readonly Message[] {
  const input = { id, message_type: "broadcast", limit: MOST_SHOWN };
  return useQuery(operationQuery(listSessionMessages, input)).data?.messages ?? [];
}
