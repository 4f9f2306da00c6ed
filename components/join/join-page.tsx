"use client";

import { useParams, useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { isRefusal } from "@/components/data/client";
import { type Invite, useInvite } from "@/components/hooks/use-invite";
import { useLogin } from "@/components/hooks/use-login";
import { DeadEnd } from "@/components/shell/dead-end";
import { PageTitle } from "@/components/shell/page-title";
import { Avatar } from "@/components/ui/avatar";
import { buttonClass } from "@/components/ui/button";
import { channelHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { SporePrint } from "@/components/ui/spore-print";
import { listOf } from "@/lib/platform/text/list-of";
import { FirstBrief } from "./first-brief";
import { NameForm } from "./name-form";

const MOST_AVATARS = 6;

export function JoinPage(): ReactNode {
  const { code } = useParams<{ code: string }>();
  const query = useInvite(code);

  if (isRefusal(query.error, 404) || isRefusal(query.error, 422)) {
    return <DeadEnd title="No such invite">Check the link, or ask the host for it again.</DeadEnd>;
  }

  return (
    <div className="mx-auto max-w-md py-2 sm:py-8">
      <Loaded query={query} what="the invite">
        {(invite) => (
          <div className="grid grid-cols-1 gap-6">
            <Heading invite={invite} />
            <div className="card p-5">
              <NextStep code={code} invite={invite} />
            </div>
          </div>
        )}
      </Loaded>
    </div>
  );
}

function Heading({ invite }: { invite: Invite }): ReactNode {
  const { table } = invite;
  const handle = isDroppedFrom(invite) ? null : invite.handle;
  const topic = table.topic ?? "A seat at the Table";
  const seated = table.seats.flatMap((seat) => (seat.dropped ? [] : seat.handle));
  return (
    <div className="grid grid-cols-1 justify-items-center gap-2 text-center">
      <PageTitle>{topic}</PageTitle>
      {!handle && (
        <SporePrint name={table.short_id} share={1} gills={112} className="mb-2 size-28" />
      )}
      <p className="eyebrow text-faint">{handle ? "You have a seat" : "You are invited"}</p>
      <h1 className="display text-4xl">{topic}</h1>
      {!handle && table.needs.length > 0 && (
        <p className="text-balance text-soft">
          {table.needs.map(({ title }) => title).join(" · ")}
        </p>
      )}
      <p className="mt-1 flex items-center gap-2 text-left text-xs text-faint">
        <span className="flex shrink-0 gap-0.5 empty:hidden">
          {seated.slice(0, MOST_AVATARS).map((seat) => (
            <Avatar key={seat} handle={seat} size="small" />
          ))}
        </span>
        {seated.length > 0 ? `Seated: ${listOf(seated)}` : "You are the first here."}
      </p>
    </div>
  );
}

function NextStep({ code, invite }: { code: string; invite: Invite }): ReactNode {
  const { room, open, handle, table } = invite;
  const rooms = useLogin()?.rooms;
  const isDropped = isDroppedFrom(invite);
  if (handle && !isDropped && table.stage !== "done") {
    const isPastBriefs = table.change !== null || table.stage === "commit";
    return isPastBriefs ? <ToTheTable table={table} /> : <FirstBrief room={room} table={table} />;
  }
  if (open) return <NameForm code={code} table={table} />;
  if (!handle && rooms && !rooms.includes(room.normalize())) {
    const news = table.stage === "done" ? "This session is over." : "Joining has closed.";
    return <p className="text-center text-soft">{news} Ask the host for a link to the next one.</p>;
  }
  return (
    <div className="grid gap-4 text-center text-soft">
      {describeClosed(invite)}
      <Link href={channelHref(table.session)} className={buttonClass({ tone: "primary" })}>
        Go to the Table
      </Link>
    </div>
  );
}

function isDroppedFrom({ handle, table }: Invite): boolean {
  return table.seats.some((seat) => seat.handle === handle && seat.dropped);
}

function describeClosed(invite: Invite): string {
  if (isDroppedFrom(invite)) return "The host has dropped your seat. You can still watch.";
  if (invite.handle && invite.table.agreed_plan) return "A plan is agreed.";
  return invite.table.stage === "done"
    ? "This session is over."
    : "Joining has closed, but you can watch.";
}

function ToTheTable({ table }: { table: Invite["table"] }): ReactNode {
  const router = useRouter();
  const href = channelHref(table.session);
  useEffect(() => router.replace(href), [router, href]);
  return <p className="text-center text-soft">{table.change?.summary} Taking you to the Table…</p>;
}
