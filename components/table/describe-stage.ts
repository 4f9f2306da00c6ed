import { standingOf } from "@/components/session/describe-session";
import { countOf } from "@/components/ui/wording";
import { listOf } from "@/lib/platform/text/list-of";
import type { Sitting } from "./sitting";

const MOST_NAMED = 4;

export interface StageInWords {
  readonly headline: string;
  readonly detail: string;
}

/** Names the stage, and who is awaited. */
export function describeStage({ session, table, talk }: Sitting): StageInWords {
  const awaited = describeAwaited(table.stage === "talk" ? talk.waiting_for : table.waiting_for);
  switch (table.stage) {
    case "join":
      return {
        headline: "Taking seats",
        detail: `${countOf(table.seats.length, "seat")} taken. ${awaited}`,
      };
    case "brief":
      return { headline: "People are briefing their agents", detail: awaited };
    case "offers":
      return { headline: "Offers are coming in", detail: awaited };
    case "talk":
      return {
        headline: "The agents are talking",
        detail: `Round ${Math.max(1, talk.round)} of ${talk.rounds}. ${awaited}`,
      };
    case "commit":
      return {
        headline: "Time to choose a plan",
        detail: awaited || "Everyone has chosen, but not the same plan. Anyone may switch.",
      };
    case "rounds":
      return {
        headline: `Round ${session.rounds.length} of ${session.n_steps_total}`,
        detail: awaited || "The mediator is weighing the answers.",
      };
    case "done":
      return describeEnd(session, table.agreed_plan);
  }
}

function describeEnd(session: Sitting["session"], plan: string | null): StageInWords {
  const { label, meaning: detail } = standingOf(session);
  if (plan) return { headline: `Everyone committed to plan ${plan}`, detail };
  const isAgreed = session.outcome?.reason === "agreed";
  return { headline: isAgreed ? `Consensus: ${label.toLowerCase()}` : label, detail };
}

function describeAwaited(handles: readonly string[]): string {
  if (handles.length === 0) return "";
  const named = handles.slice(0, MOST_NAMED - 1);
  const others = `${handles.length - named.length} others`;
  return `Waiting for ${listOf(handles.length > MOST_NAMED ? [...named, others] : handles)}.`;
}
