import { needsOf } from "@/components/table/needs-of";
import type { Sitting } from "@/components/table/sitting";
import { countOf } from "@/components/ui/wording";
import type { Answer, TableView } from "@/lib/modules/sessions/contract";

export interface SeatStatus {
  readonly text: string;
  readonly tone: "plain" | "done" | "awaited" | "absent";
}

const ANSWERS: Record<Answer["action"], string> = {
  accept: "accepts",
  reject: "rejects",
  counter_offer: "counters",
  walk_away: "walked away",
};

const AWAITED: Partial<Record<TableView["stage"], string>> = {
  brief: "briefing",
  offers: "offering",
  talk: "to speak",
  commit: "choosing",
  rounds: "to answer",
};

/** Where a seat stands, in a word or two. */
export function describeSeat({ session, table, talk }: Sitting, handle: string): SeatStatus {
  const seat = table.seats.find((each) => each.handle === handle);
  if (!seat) return { text: "expected", tone: "absent" };
  if (seat.dropped) return { text: "dropped", tone: "absent" };

  if (table.agreed_plan) {
    return { text: countOf(needsOf(table, handle).length, "task"), tone: "done" };
  }
  const choice = table.choices.find((each) => each.seat === handle);
  if (choice) return { text: `Plan ${choice.plan}`, tone: "done" };

  const round = session.rounds.at(-1);
  const answer = round?.answers.find((each) => each.handle === handle);
  if (answer?.deferred_to) return { text: "defers", tone: "plain" };
  if (answer) {
    return { text: ANSWERS[answer.action], tone: answer.action === "accept" ? "done" : "plain" };
  }
  if (round?.silent_seats.includes(handle)) return { text: "silent", tone: "absent" };

  const awaited = AWAITED[table.stage];
  const waitingFor = table.stage === "talk" ? talk.waiting_for : table.waiting_for;
  if (awaited && waitingFor.includes(handle)) return { text: awaited, tone: "awaited" };
  if (seat.ready && ["join", "brief", "offers"].includes(table.stage)) {
    return { text: "ready", tone: "done" };
  }
  const isPerson = session.seats.some((each) => each.handle === handle && each.is_person);
  return { text: isPerson ? "person" : `${seat.kind} agent`, tone: "plain" };
}
