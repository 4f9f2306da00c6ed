import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { streamListeners } from "@/components/data/data-provider";
import { isMessage } from "@/components/data/outdated-by";
import { createRefresher } from "@/components/data/refresher";
import type { StreamItem } from "@/lib/host/contract";
import { getGraph, queryGraph } from "@/lib/modules/graph/contract";

/** A large graph is costly to fetch and lay out, so a burst of writes shares one refresh. */
const GATHER_MS = 1500;

export function useRefreshOnWrites(room: string): void {
  const queryClient = useQueryClient();
  useEffect(() => {
    const refresh = createRefresher(queryClient);
    let gathering: ReturnType<typeof setTimeout> | undefined;
    const hear = (item: StreamItem): void => {
      if (!isMessage(item) && item.type !== "memory_changed") return;
      if (item.room_name.normalize() !== room.normalize()) return;
      gathering ??= setTimeout(() => {
        gathering = undefined;
        refresh(([name]) => name === getGraph.name || name === queryGraph.name);
      }, GATHER_MS);
    };
    streamListeners.add(hear);
    return () => {
      streamListeners.delete(hear);
      clearTimeout(gathering);
    };
  }, [queryClient, room]);
}
