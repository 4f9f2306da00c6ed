import { Lock, LockOpen } from "lucide-react";
import { type ReactNode, useEffect, useId } from "react";
import { client } from "@/components/data/client";
import { useAction } from "@/components/hooks/use-action";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { TextField } from "@/components/ui/text-field";
import {
  leave,
  type Membership,
  unlock,
  watchMembership,
} from "@/lib/transports/webmcp/tab-alliance";
import { BuilderPrompt } from "./builder-prompt";
import { useAlliances, useMembership } from "./use-alliances";

/** Where this tab stands with the alliance that it has joined. Nothing, until it joins one. */
export function CheckIn(): ReactNode {
  const membership = useMembership();
  const id = useId();

  // A step can be taken from far up the page, or by an agent, so it is brought into view.
  useEffect(() => {
    const reveal = (): void => document.getElementById(id)?.scrollIntoView({ block: "nearest" });
    return watchMembership(() => requestAnimationFrame(reveal));
  }, [id]);

  return membership && <Joined key={membership.id} id={id} membership={membership} />;
}

function Joined({ id, membership }: { id: string; membership: Membership }): ReactNode {
  const name =
    useAlliances().data?.find((each) => each.id === membership.id)?.name ?? membership.id;
  const isUnlocked = membership.code !== undefined;

  return (
    <Section
      title="The builder prompt"
      id={id}
      className="animate-arrive scroll-my-14"
      aside={
        <Button tone="quiet" size="small" onClick={leave}>
          Leave
        </Button>
      }
    >
      <div className="card grid grid-cols-1 gap-4 p-5">
        <p role="status" className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <span>
            This tab has joined <strong className="font-semibold">{name}</strong>.
          </span>
          <Badge tone={isUnlocked ? "accent" : "plain"}>
            {isUnlocked ? <LockOpen /> : <Lock />}
            {isUnlocked ? "Unlocked" : "Locked"}
          </Badge>
        </p>
        {isUnlocked ? <BuilderPrompt membership={membership} /> : <CodeForm />}
      </div>
    </Section>
  );
}

function CodeForm(): ReactNode {
  const unlocking = useAction({ mutationFn: (code: string) => unlock(client, code) });
  return (
    <form
      className="grid max-w-md grid-cols-[minmax(0,1fr)_auto] items-end gap-x-2 gap-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        unlocking.mutate(String(new FormData(event.currentTarget).get("code")));
      }}
    >
      <TextField
        name="code"
        label="Check-in code"
        placeholder="XXXX-XXXX-XXXX"
        autoCapitalize="characters"
        spellCheck={false}
        maxLength={100}
        required
      />
      <Button type="submit" tone="primary" isBusy={unlocking.isPending}>
        Unlock
      </Button>
      <ErrorNotice error={unlocking.error} className="col-span-full" />
    </form>
  );
}
