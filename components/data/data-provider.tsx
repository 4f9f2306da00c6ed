"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createContext, type ReactNode, useEffect, useState } from "react";
import { UnreachableError } from "@/lib/client/errors";
import type { StreamItem } from "@/lib/messages/operations";
import { outdatedBy } from "./outdated-by";
import { createRefresher } from "./refresher";
import { joinSharedStream, type StreamNews } from "./shared-stream";

export type Connection = "connecting" | "live" | "lost";

export const ConnectionContext = createContext<Connection>("connecting");

/** For the few views that take items as they come instead of asking again. */
export const streamListeners = new Set<(item: StreamItem) => void>();

export function DataProvider({ children }: { children: ReactNode }): ReactNode {
  const [queryClient] = useState(createQueryClient);
  const [connection, setConnection] = useState<Connection>("connecting");

  useEffect(() => {
    const refresh = createRefresher(queryClient);
    const membership = new AbortController();
    let wasConnected = false;

    const hear = (news: StreamNews): void => {
      if (news.type === "item") {
        for (const listener of streamListeners) listener(news.item);
        return refresh(outdatedBy(news.item));
      }
      // Whatever was read before the stream opened may have missed a change.
      if (news.isConnected && !wasConnected) refresh(() => true);
      wasConnected = news.isConnected;
      setConnection(news.isConnected ? "live" : "lost");
    };
    joinSharedStream(hear, membership.signal);
    return () => membership.abort();
  }, [queryClient]);

  return (
    <QueryClientProvider client={queryClient}>
      <ConnectionContext value={connection}>{children}</ConnectionContext>
    </QueryClientProvider>
  );
}

/** A Hall on this machine is there with or without a network, hence `always`. */
function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: {
        networkMode: "always",
        staleTime: 30_000,
        retry: (failures, error) => failures < 1 && error instanceof UnreachableError,
      },
      mutations: { networkMode: "always" },
    },
  });
}
