import { usePathname } from "next/navigation";
import { useEffect, useState } from "react";
import { useIsInHall, useLogin } from "@/components/hooks/use-login";
import type { Tool } from "@/lib/transports/tools/tool";
import { findModelContext, offerTools } from "@/lib/transports/webmcp/offer-tools";
import { pageAt } from "@/lib/transports/webmcp/page-tools";

export interface ToolCall {
  readonly name: string;
  readonly isRefused: boolean;
  readonly at: number;
}

/** Offers the current page's tools to the browser's agent, if the browser has one. */
export function usePageTools(): { tools: readonly Tool[]; lastCall?: ToolCall } {
  const { verbs, room, session } = pageAt(usePathname());
  const login = useLogin();
  const handle = login?.handle ?? undefined;
  // A room's tools would seat the tab's agent, and an invite is for one seat.
  const isOffered = useIsInHall() || (login !== undefined && room === undefined);
  const [tools, setTools] = useState<readonly Tool[]>([]);
  const [lastCall, setLastCall] = useState<ToolCall>();

  useEffect(() => {
    const context = findModelContext();
    if (!context || !isOffered) return;

    const leaving = new AbortController();
    const onCall = ({ name }: Tool, result: object): void =>
      setLastCall({ name, isRefused: "error" in result, at: Date.now() });
    const place = { room, session, handle };
    void offerTools(context, { verbs, place, signal: leaving.signal, onCall }).then((offered) => {
      if (!leaving.signal.aborted) setTools(offered);
    });
    return () => leaving.abort();
  }, [verbs, room, session, handle, isOffered]);

  return { tools: isOffered ? tools : [], lastCall };
}
