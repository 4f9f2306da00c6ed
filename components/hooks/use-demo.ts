import { useRouter } from "next/navigation";
import { useCallback, useEffect, useRef, useState } from "react";
import { client } from "@/components/data/client";
import { streamListeners } from "@/components/data/data-provider";
import { isMessage } from "@/components/data/outdated-by";
import { channelHref } from "@/components/ui/hrefs";
import type { StreamItem } from "@/lib/host/contract";
import { createClient } from "@/lib/transports/client/client";
import type { DemoStep } from "@/lib/transports/demo/play-demo";
import { useStored } from "./use-stored";

export interface Progress {
  readonly text: string;
  readonly share: number;
  readonly room?: string;
  /** The address of the Table at which the visitor has a seat, once there is one. */
  readonly table?: string;
  readonly isOver?: boolean;
}

interface Demo {
  readonly progress?: Progress;
  readonly play: () => void;
  readonly close: () => void;
}

export function useDemo(): Demo {
  const [progress, setProgress] = useState<Progress>();
  const playing = useRef<AbortController>(undefined);
  const router = useRouter();
  // Outlasts a reload, which ends the script and would leave its room half played.
  const [unfinished, setUnfinished] = useStored("demo", "sessionStorage");
  const isPlaying = progress !== undefined && !progress.isOver;
  const shownRoom = progress?.room;

  useEffect(() => {
    if (unfinished === undefined || isPlaying) return;

    setUnfinished(undefined);
    import("@/lib/transports/demo/clear-demo")
      .then(({ clearDemo }) => clearDemo(client, unfinished))
      // The room may be gone already.
      .catch(() => undefined);
  }, [unfinished, setUnfinished, isPlaying]);

  const close = useCallback((): void => {
    playing.current?.abort();
    setProgress(undefined);
  }, []);

  useEffect(() => {
    const closeWithRoom = (item: StreamItem): void => {
      if (!isMessage(item) && item.type === "room_deleted" && item.room_name === shownRoom) close();
    };
    streamListeners.add(closeWithRoom);
    return () => void streamListeners.delete(closeWithRoom);
  }, [shownRoom, close]);

  const play = async (): Promise<void> => {
    if (isPlaying) return;
    const { signal } = (playing.current = new AbortController());
    let shown: Progress = { text: "Opening a room for the demo.", share: 0 };
    const show = (news: Partial<Progress>): void => {
      shown = { ...shown, ...news };
      if (!signal.aborted) setProgress(shown);
    };
    const onStep = ({ room, text, number, total }: DemoStep): void => {
      show({ room, text, share: number / (total + 1) });
      setUnfinished(room);
    };
    const followToTable = (item: StreamItem): void => {
      if (isMessage(item) || item.type !== "room.table" || item.room_name !== shown.room) return;
      streamListeners.delete(followToTable);
      const table = channelHref(String(item.session));
      show({ table });
      // Someone who has gone to look at another page is offered the link instead.
      if (location.pathname === "/") router.push(table);
    };

    show({});
    streamListeners.add(followToTable);
    try {
      const { playDemo } = await import("@/lib/transports/demo/play-demo");
      // Not the page's own client: these calls are the agents', and count as sightings.
      await playDemo(createClient({ baseUrl: "" }), { signal, onStep });
      setUnfinished(undefined);
      const text = "The demo is over. Commit to a plan, then compare the room’s decisions.";
      show({ text, share: 1, isOver: true });
    } catch (error) {
      show({ text: `The demo stopped. ${(error as Error).message}`, share: 0, isOver: true });
    } finally {
      streamListeners.delete(followToTable);
    }
  };

  return { progress, play: () => void play(), close };
}
