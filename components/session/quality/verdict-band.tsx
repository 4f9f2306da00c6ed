import clsx from "clsx";
import type { ReactNode } from "react";
import { Deadline } from "@/components/session/deadline";
import { type Standing, standingOf } from "@/components/session/describe-session";
import { Ago } from "@/components/ui/time";
import type { SessionSummary } from "@/lib/modules/sessions/contract";
import { listOf } from "@/lib/platform/text/list-of";

export function VerdictBand({ session }: { session: SessionSummary }): ReactNode {
  const standing = standingOf(session);
  const { active, stage, deadline, ended_at } = session;
  return (
    <div className={clsx("px-5 py-4 @3xl:px-7 @3xl:py-6", coloursOf(standing))}>
      <div className="flex flex-wrap items-baseline justify-between gap-x-3">
        <p className="display text-4xl @3xl:text-5xl">{standing.label}</p>
        <p className="flex shrink-0 items-center gap-1.5 text-xs">
          {active && (
            <>
              <span className="size-1.5 rounded-full bg-accent" />
              <span className="font-semibold text-accent">Live</span>
              {deadline && <Deadline stage={stage} until={deadline} />}
            </>
          )}
          {ended_at && <Ago time={ended_at} />}
        </p>
      </div>
      <p className="mt-1 text-sm">{active ? describeWait(session) : standing.meaning}</p>
    </div>
  );
}

function coloursOf({ tone, isEmphatic }: Standing): string {
  if (tone === "plain") return "bg-sunken";
  if (tone === "accent")
    return isEmphatic ? "bg-accent-solid text-on-accent-solid" : "bg-accent-wash text-accent";
  return isEmphatic ? "hatched bg-amber-solid text-on-amber" : "bg-amber-wash text-amber";
}

function describeWait({ stage, participants, waiting_for }: SessionSummary): string {
  const awaited = waiting_for.length > 0 && `Waiting for ${listOf(waiting_for)}.`;
  if (stage === "rounds") return awaited || "The mediator is weighing the answers.";
  const seated =
    participants.length > 0 ? `Seated: ${listOf(participants)}.` : "Nobody has joined yet.";
  return awaited ? `${seated} ${awaited}` : seated;
}
