import { X } from "lucide-react";
import { usePathname } from "next/navigation";
import { createContext, type ReactNode } from "react";
import { type Progress, useDemo } from "@/components/hooks/use-demo";
import { Button } from "@/components/ui/button";
import { roomHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Meter } from "@/components/ui/meter";

export const PlayDemoContext = createContext<() => void>(() => undefined);

/** Above every page, so that the demo plays on while the person looks around. */
export function DemoPlayer({ children }: { children: ReactNode }): ReactNode {
  const { progress, play, close } = useDemo();
  return (
    <PlayDemoContext value={play}>
      {children}
      {progress && <DemoProgress {...progress} onClose={close} />}
    </PlayDemoContext>
  );
}

function DemoProgress(props: Progress & { onClose: () => void }): ReactNode {
  const { text, share, room, table, isOver, onClose } = props;
  const isAtTable = usePathname() === table;
  return (
    <aside
      aria-label="Demo"
      className="card fixed inset-x-3 bottom-4 z-20 mx-auto flex max-w-xl animate-arrive items-start gap-3 border-edge py-3 pr-2 pl-5 text-sm shadow-xl"
    >
      <div className="min-w-0 flex-1 py-1">
        <p role="status">
          {text}{" "}
          {table && !isAtTable && (
            <Link href={table} className="link mr-3 whitespace-nowrap">
              Go to your seat
            </Link>
          )}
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
