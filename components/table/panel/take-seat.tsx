import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useHosting } from "@/components/hooks/use-hosting";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { ErrorNotice } from "@/components/ui/notice";
import { acceptInvite } from "@/lib/modules/sessions/contract";

/** Seats the person under the name in the header, and leads on to their brief. */
export function TakeSeat({ room, code }: { room: string; code: string }): ReactNode {
  const [name] = useOwnHandle();
  const [, beginHosting] = useHosting(room);
  const accept = useOperation(acceptInvite);
  const router = useRouter();
  const href = `/join/${code}`;

  const sit = (): void => {
    beginHosting();
    // Awaited, because this button is gone by the time that a mutation's own callback would run.
    accept.mutateAsync({ code, name }).then(
      () => router.push(href),
      () => {},
    );
  };

  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <Button tone="primary" className="max-w-full" isBusy={accept.isPending} onClick={sit}>
        <span className="truncate">Take a seat as {name}</span>
      </Button>
      <Link href={href} onClick={beginHosting} className="link py-1 text-xs">
        Use another name
      </Link>
      <ErrorNotice error={accept.error} className="w-full" />
    </div>
  );
}
