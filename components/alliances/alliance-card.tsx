import clsx from "clsx";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "@/components/data/client";
import { useAction } from "@/components/hooks/use-action";
import { useIsOwner } from "@/components/hooks/use-login";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { SporePrint } from "@/components/ui/spore-print";
import { countOf } from "@/components/ui/wording";
import type { AllianceView } from "@/lib/modules/node/contract";
import { join } from "@/lib/transports/webmcp/tab-alliance";
import { OutsideLink } from "./outside-link";
import { CodeButton, RemoveAllianceButton } from "./owner-controls";

interface Props {
  readonly alliance: AllianceView;
  readonly isJoined: boolean;
}

export function AllianceCard({ alliance, isJoined }: Props): ReactNode {
  const { id, name, kicker, blurb, meta, href, live, nodes } = alliance;
  const joining = useAction({ mutationFn: () => join(client, id) });
  const isOwner = useIsOwner();

  return (
    <article
      aria-label={name}
      className={clsx("card flex flex-col gap-3 p-5", isJoined && "ring-2 ring-accent")}
    >
      <div className="flex items-center gap-4">
        <SporePrint name={id} share={isJoined ? 1 : 0} className="size-16 shrink-0" />
        <div className="min-w-0">
          <p className="eyebrow text-faint">{kicker}</p>
          <h3 className="display text-3xl">{name}</h3>
        </div>
      </div>
      {blurb && <p className="text-sm text-soft">{blurb}</p>}
      <p className="text-xs text-faint">
        {[countOf(nodes, "node"), meta].filter(Boolean).join(" · ")}
        {href && (
          <>
            {" · "}
            <OutsideLink href={href} />
          </>
        )}
      </p>
      <ErrorNotice error={joining.error} />
      <div className="mt-auto flex min-h-9 items-center gap-1">
        <div className="mr-auto">
          {live ? (
            <Button
              tone={isJoined ? "quiet" : "primary"}
              aria-disabled={isJoined}
              isBusy={joining.isPending}
              onClick={() => joining.mutate()}
            >
              {isJoined && <Check className="text-accent" />}
              {isJoined ? "Joined" : "Join"}
            </Button>
          ) : (
            <Badge>Ended</Badge>
          )}
        </div>
        {isOwner && <CodeButton alliance={alliance} />}
        {isOwner && <RemoveAllianceButton alliance={alliance} />}
      </div>
    </article>
  );
}
