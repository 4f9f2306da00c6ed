import { listOf } from "@/lib/platform/text/list-of";
import { stageOf, topicOf, waitingFor } from "../../machine/select";
import type { Seat, Session } from "../../machine/session";
import type { StoredSession } from "../../store/stored-session";
import { timeOrNull } from "../../views/parts";
import { timeOf } from "../machine/edit";
import { isDriven, isHosted, leadingPlan, openNeeds } from "../machine/select";
import type { ChangeView, TableView } from "../schemas/table";
import { createTable } from "../state";

const NO_NEEDS = createTable([], []);

export function tableView({ id, shortId, channel, createdAt, session }: StoredSession): TableView {
  const { offers, slots, sharedSlots, plans, choices, history } = session.table ?? NO_NEEDS;
  const awaited = waitingFor(session);
  return {
    session: channel.name,
    session_id: id,
    short_id: shortId,
    topic: topicOf(session) ?? null,
    kind: session.table ? "needs" : "issues",
    stage: stageOf(session),
    waiting_for: awaited,
    deadline: timeOrNull(session.deadline),
    created_at: createdAt.toISOString(),
    seats: session.seats.map((seat) => ({
      handle: seat.handle,
      kind: seat.kind,
      is_person: isHosted(seat),
      driven: isDriven(seat),
      ready: isReady(session, seat, awaited),
      dropped: seat.isDropped,
      dropped_at: timeOrNull(seat.droppedAt) ?? undefined,
      joined_at: timeOf(seat.joinedAt),
    })),
    needs: needViews(session),
    offers: [...offers],
    slots: [...slots],
    shared_slots: [...sharedSlots],
    plans: [...plans],
    choices: [...choices],
    agreed_plan: session.outcome?.reason === "agreed" ? (leadingPlan(session)?.id ?? null) : null,
    change: changeView(session) ?? null,
    next_session: session.nextSession ?? null,
    closed: session.closedAt !== undefined,
    history: [...history],
  };
}

function needViews({ table = NO_NEEDS, outcome }: Session): TableView["needs"] {
  const open = openNeeds(table);
  const owners = new Map(Object.entries(outcome?.assignments ?? table.change?.before ?? {}));
  return table.needs.map((need) => ({
    id: need.title,
    title: need.title,
    detail: need.detail ?? null,
    time: need.time,
    open: open.includes(need),
    owner: open.includes(need) && !outcome?.assignments ? null : (owners.get(need.title) ?? null),
    uncovered: table.offers.every((offer) => offer.need !== need.title),
  }));
}

function isReady({ phase, table }: Session, { handle }: Seat, awaited: readonly string[]): boolean {
  return phase === "joining" && table
    ? table.ready.brief.includes(handle)
    : !awaited.includes(handle);
}

export function changeView({ table }: Session): ChangeView | undefined {
  if (!table?.change) return undefined;
  const { session, by, needs, reason = null, before } = table.change;
  const named = listOf(needs.map((need) => `“${need}”`));
  const wasOwned = needs.some((need) => Object.hasOwn(before, need));
  const deed = wasOwned ? `gave up ${named}` : `reopened ${named}, which nobody had taken`;
  const summary = `${by} ${deed}${reason ? ` (“${reason}”)` : ""}.`;
  return { session, by, needs: [...needs], reason, summary };
}
