import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getRoom, type RoomView } from "@/lib/modules/rooms/contract";

export function useRoom(room: string): UseQueryResult<RoomView> {
  return useQuery(operationQuery(getRoom, { room }));
}
