import { X } from "lucide-react";
import { createContext, type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { roomHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Meter } from "@/components/ui/meter";
import { createClient } from "@/lib/client/client";
import type { DemoStep } from "@/lib/demo/play-demo";

interface Progress {
  readonly text: string;
  readonly share: number;
  readonly room?: string;
  readonly isOver?: boolean;
}

export const PlayDemoContext = createContext<() => void>(() => undefined);

/** Above every page, so that the demo plays on while the person looks around. */
export function DemoPlayer({ children }: { children: ReactNode }): ReactNode {
  const [progress, setProgress] = useState<Progress>();
  const playing = useRef<AbortController>(undefined);

  const play = async (): Promise<void> => {
    if (progress && !progress.isOver) return;
    const { signal } = (playing.current = new AbortController());
    const show = (next: Progress): void => {
      if (!signal.aborted) setProgress(next);
    };
    const onStep = ({ room, text, number, total }: DemoStep): void =>
      show({ room, text, share: number / (total + 1) });

    show({ text: "Opening a room for the demo.", share: 0 });
    try {
      const { playDemo } = await import("@/lib/demo/play-demo");
      // Not the page's own client: these calls are the agents', and count as sightings.
      const { room } = await playDemo(createClient({ baseUrl: "" }), { signal, onStep });
      show({ room, text: "The demo is over. Compare its decisions.", share: 1, isOver: true });
    } catch (error) {
      show({ text: `The demo stopped. ${(error as Error).message}`, share: 0, isOver: true });
    }
  };

  const close = (): void => {
    playing.current?.abort();
    setProgress(undefined);
  };

  return (
    <PlayDemoContext value={() => void play()}>
      {children}
      {progress && <DemoProgress {...progress} onClose={close} />}
    </PlayDemoContext>
  );
}

function DemoProgress(props: Progress & { onClose: () => void }): ReactNode {
  const { text, share, room, isOver, onClose } = props;
  return (
    <aside
      aria-label="Demo"
      className="card fixed inset-x-3 bottom-4 z-20 mx-auto flex max-w-xl animate-arrive items-start gap-3 border-edge py-3 pr-2 pl-5 text-sm shadow-xl"
    >
      <div className="min-w-0 flex-1 py-1">
        <p role="status">
          {text}{" "}
          {room && (
            <Link href={roomHref(room)} className="link whitespace-nowrap">
              Open the room
            </Link>
          )}
        </p>
        <Meter share={share} className="mt-2.5" />
      </div>
      <Button
        tone="quiet"
        size="icon"
        aria-label={isOver ? "Close" : "Stop the demo"}
        onClick={onClose}
      >
        <X />
      </Button>
    </aside>
  );
}
