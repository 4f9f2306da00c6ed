import type { Sitting } from "@/components/table/sitting";
import { type Action, type Answer, EVERYONE, type Intent } from "@/lib/modules/sessions/contract";

/** What a bubble shows: a line of talk, what a seat came wanting, or its latest answer. */
export interface Remark {
  readonly id: string;
  readonly from: string;
  /** Absent when it is for everyone. */
  readonly to?: string;
  readonly intent: Intent | Action | "wants";
  readonly text: string;
  readonly at: string;
}

/** Each seat's newest, with the newest of all last. */
export function newestRemarks({ session, table, talk }: Sitting): Remark[] {
  const wishes = session.seats.flatMap(({ handle, intent, joined_at }): Remark[] =>
    intent
      ? [{ id: `join ${handle}`, from: handle, intent: "wants", text: intent, at: joined_at }]
      : [],
  );
  const lines = talk.thread.map(({ id, from, to, intent, text, ts }): Remark => {
    return { id, from, to: to === EVERYONE ? undefined : to, intent, text, at: ts };
  });
  const reasons = session.rounds.flatMap(({ round, answers }) =>
    answers.map((answer): Remark => {
      const { handle, action, reasoning, deferred_to, replied_at } = answer;
      const said = { from: handle, to: deferred_to, intent: action, at: replied_at };
      return {
        ...said,
        id: `${round} ${handle}`,
        text: reasoning ?? describeAnswer(answer, round),
      };
    }),
  );

  const all = [...wishes, ...lines, ...reasons].sort((a, b) => a.at.localeCompare(b.at));
  const newest = new Map(all.map((remark) => [remark.from, remark]));
  const seated = new Set(table.seats.flatMap(({ handle, dropped }) => (dropped ? [] : handle)));
  return all.filter((remark) => seated.has(remark.from) && newest.get(remark.from) === remark);
}

function describeAnswer({ offer }: Answer, round: number): string {
  const pairs = Object.entries(offer ?? {}).map(([issue, option]) => `${issue}: ${option}`);
  return pairs.join(" · ") || `The offer of round ${round}.`;
}
