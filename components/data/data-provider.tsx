"use client";

import {
  QueryCache,
  QueryClient,
  QueryClientProvider,
  useQueryClient,
} from "@tanstack/react-query";
import { createContext, type ReactNode, useEffect, useState } from "react";
import { LOGIN_QUERY, useLogin } from "@/components/hooks/use-login";
import type { StreamItem } from "@/lib/host/contract";
import type { LoginView } from "@/lib/modules/access/contract";
import { UnreachableError } from "@/lib/transports/client/client";
import { isRefusal } from "./client";
import { outdatedBy } from "./outdated-by";
import { createRefresher } from "./refresher";
import { joinSharedStream, type StreamNews } from "./shared-stream";

export type Connection = "connecting" | "live" | "lost";

const KEEP_FETCHING = { cancelRefetch: false };

export const ConnectionContext = createContext<Connection>("connecting");

/** For the few views that take items as they come instead of asking again. */
export const streamListeners = new Set<(item: StreamItem) => void>();

export function DataProvider({ children }: { children: ReactNode }): ReactNode {
  const [queryClient] = useState(createQueryClient);
  return (
    <QueryClientProvider client={queryClient}>
      <StreamProvider>{children}</StreamProvider>
    </QueryClientProvider>
  );
}

function StreamProvider({ children }: { children: ReactNode }): ReactNode {
  const queryClient = useQueryClient();
  const audience = audienceOf(useLogin());
  const [connection, setConnection] = useState<Connection>("connecting");

  useEffect(() => {
    if (audience === undefined) return;
    const refresh = createRefresher(queryClient);
    const membership = new AbortController();
    let wasConnected = false;

    const hear = (news: StreamNews): void => {
      if (membership.signal.aborted) return;
      if (news.type === "item") {
        for (const listener of streamListeners) listener(news.item);
        return refresh(outdatedBy(news.item));
      }
      // Whatever was read before the stream opened may have missed a change.
      if (news.isConnected && !wasConnected) refresh(() => true);
      // A stream also ends when its token is revoked.
      if (!news.isConnected) void queryClient.invalidateQueries(LOGIN_QUERY, KEEP_FETCHING);
      wasConnected = news.isConnected;
      setConnection(news.isConnected ? "live" : "lost");
    };
    joinSharedStream(audience, hear, membership.signal);
    return () => {
      membership.abort();
      setConnection("connecting");
    };
  }, [queryClient, audience]);

  return <ConnectionContext value={connection}>{children}</ConnectionContext>;
}

/** What a stream carries is settled when it opens. A stranger gets none. */
function audienceOf(login: LoginView | undefined): string | undefined {
  if (!login || login.role === "stranger") return undefined;
  const { role, handle, rooms, seats } = login;
  return JSON.stringify([role, handle, rooms, [...new Set(seats.map(({ room }) => room))].sort()]);
}

/** A Hall on this machine is there with or without a network, hence `always`. */
function createQueryClient(): QueryClient {
  const onError = (error: Error): void => {
    if (isRefusal(error, 401)) void queryClient.invalidateQueries(LOGIN_QUERY, KEEP_FETCHING);
  };
  const queryClient: QueryClient = new QueryClient({
    queryCache: new QueryCache({ onError }),
    defaultOptions: {
      queries: {
        networkMode: "always",
        staleTime: 30_000,
        retry: (failures, error) => failures < 1 && error instanceof UnreachableError,
      },
      mutations: { networkMode: "always" },
    },
  });
  return queryClient;
}
