import { HallError } from "@/lib/platform/errors/hall-error";
import type { Pair } from "../../agenda/agenda";
import { closeWindow } from "../../machine/ending";
import { activeHandles, activeSeats, outcomeOf, titleOf } from "../../machine/select";
import { createSession, type Session } from "../../machine/session";
import { type Change, createTable } from "../state";
import { enter, requireSeated, requireTable, spellNeed, withTable } from "./edit";
import { openNeeds } from "./select";

/** Stands in a task where its owner did, so that the plan shows that the work is still to do. */
const UNCOVERED = "nobody has taken this";

interface ChangeRequest {
  readonly handle: string;
  readonly need: string;
  readonly reason?: string;
  /** The needs whose work is done, and which so stay as they are. */
  readonly finished: readonly string[];
  /** The display name of the session that agreed. */
  readonly session: string;
  /** The id of the first session at this Table. */
  readonly tableId: string;
}

/** The needs that a seat may reopen: its own, and any that the agreement left uncovered. */
export function changeableNeeds(agreed: Session, handle: string): string[] {
  const owners = new Map(Object.entries(agreed.outcome?.assignments ?? {}));
  const titles = (agreed.table?.needs ?? []).map((need) => need.title);
  return titles.filter((title) => (owners.get(title) ?? handle) === handle);
}

/** The linked session, at its Offers stage, with every other commitment as a lone, fixed offer. */
export function reopen(agreed: Session, request: ChangeRequest, now: number): Session {
  const table = requireTable(agreed);
  const change = describeChange(agreed, request);
  const handles = activeHandles(agreed);
  // A hosted agent offers afresh, since its person's brief may have changed.
  const offers = table.offers.filter(({ need, seat, guessed }) =>
    change.needs.includes(need) ? seat !== change.by && !guessed : change.before[need] === seat,
  );
  const { rules, talkRules } = agreed;
  const linked: Session = {
    ...createSession(
      { rules, talkRules, topic: titleOf(agreed), table: createTable(table.needs, table.slots) },
      now,
    ),
    seats: activeSeats(agreed),
    tableId: request.tableId,
  };
  const ready = { brief: handles, offers: handles.filter((h) => !change.concerned.includes(h)) };
  const carried = withTable(linked, { offers, ready, change, sharedSlots: table.sharedSlots });
  return enter(closeWindow(carried, now), "offering", now);
}

/** What a Table writes to the plan: every need that was open, also one that nobody took. */
export function tableChoices({ table, outcome }: Session): Pair[] | undefined {
  const owners = new Map(Object.entries(outcome?.assignments ?? {}));
  return table && openNeeds(table).map(({ title }) => [title, owners.get(title) ?? UNCOVERED]);
}

function describeChange(agreed: Session, request: ChangeRequest): Change {
  const { handle, need: given, reason, finished, session } = request;
  const table = requireTable(agreed);
  requireSeated(agreed, handle);
  const need = spellNeed(table, given);
  const before = outcomeOf(agreed).assignments ?? {};
  if (!changeableNeeds(agreed, handle).includes(need)) {
    throw new HallError("forbidden", `"${need}" is ${before[need]}'s. Only they can give it up.`, {
      code: "not_your_need",
    });
  }
  if (finished.includes(need)) {
    const detail = `"${need}" is done. To have it done again, untick its task in the plan first.`;
    throw new HallError("conflict", detail, { code: "need_done" });
  }

  const wasOwned = Object.hasOwn(before, need);
  const others = activeHandles(agreed).filter((seat) => !wasOwned || seat !== handle);
  const offerers = others.filter((seat) =>
    table.offers.some((o) => o.need === need && o.seat === seat),
  );
  return {
    session,
    by: handle,
    needs: [need],
    reason,
    finished,
    before,
    concerned: offerers.length > 0 ? offerers : others,
    givenUp: [...(table.change?.givenUp ?? []), ...(wasOwned ? [{ seat: handle, need }] : [])],
  };
}
