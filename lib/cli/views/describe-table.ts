import type { TableView } from "@/lib/table/schemas/table";
import type { Stop, TalkView } from "@/lib/table/schemas/talk";
import { describeLine, describeNeeds, describePlans } from "@/lib/table/views/as-text";
import { oneLine } from "@/lib/text/one-line";

export function describeTable(table: TableView): string[] {
  const { session, stage, seats, shared_slots: slots, waiting_for: awaited } = table;
  return [
    `${session}: ${table.closed ? "closed" : stage}`,
    ...(table.change ? [table.change.summary] : []),
    `Seats: ${seats.map(({ handle, kind }) => `${handle} (${kind})`).join(", ") || "none yet"}`,
    ...describeNeeds(table),
    ...(slots.length > 0 ? [`Everyone is free: ${slots.join("; ")}`] : []),
    ...describePlans(table.plans, table.choices).map((plan) => `Plan ${plan}`),
    ...(awaited.length > 0 ? [`Waiting for: ${awaited.join(", ")}`] : []),
  ].map(oneLine);
}

export function describeTalk(talk: TalkView): string[] {
  const { thread, stops, revised, round, rounds } = talk;
  const stopsAfter = (seq: number): string[] =>
    stops.filter((stop) => stop.after_seq === seq).map(describeStop);
  return [
    ...stopsAfter(0),
    ...thread.flatMap((line) => [`${line.seq}. ${describeLine(line)}`, ...stopsAfter(line.seq)]),
    ...(thread.length === 0 ? ["Nothing has been said."] : []),
    ...revised.map(({ seat, needs }) => `${seat} changed its offers on: ${needs.join("; ")}`),
    ...(talk.open
      ? [`Round ${round} of ${rounds} is waiting for ${talk.waiting_for.join(", ")}.`]
      : []),
  ].map(oneLine);
}

function describeStop({ from, by }: Stop): string {
  return `A line from ${from} was ${by === "steward" ? "held by the Steward" : "kept private"}.`;
}
