import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { client } from "@/components/data/client";
import { operationQuery } from "@/components/data/operation-query";
import { type Digest, getDigest, markDigestRead } from "@/lib/modules/overview/contract";
import { useOwnHandle } from "./use-own-handle";

const REFRESH_MS = 60_000;
const NOTE_EVERY_MS = 15_000;
const SIGNS_OF_A_READER = ["pointerdown", "pointermove", "keydown", "focus"] as const;

/** "Since you left". A page that is open with nobody at it has not been read. */
export function useDigest(): UseQueryResult<Digest> {
  const [handle] = useOwnHandle();
  const query = useQuery({
    ...operationQuery(getDigest, { handle }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
  const until = query.data?.until;
  const notedAt = useRef(0);

  useEffect(() => {
    if (until === undefined) return;

    const listening = new AbortController();
    const noteLook = (): void => {
      if (Date.now() - notedAt.current < NOTE_EVERY_MS) return;
      notedAt.current = Date.now();
      listening.abort();

      // A look that is not recorded only makes the next digest longer.
      client.call(markDigestRead, { handle, until }).catch(() => undefined);
    };
    for (const sign of SIGNS_OF_A_READER) {
      window.addEventListener(sign, noteLook, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [handle, until]);

  return query;
}
