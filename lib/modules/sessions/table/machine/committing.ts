import { isDeepStrictEqual } from "node:util";
import { HallError } from "@/lib/platform/errors/hall-error";
import { findName } from "@/lib/platform/text/names";
import { alreadyEnded, end } from "../../machine/ending";
import { after, type Transition, withoutEffects } from "../../machine/events";
import { activeHandles, activeSeats } from "../../machine/select";
import type { Session } from "../../machine/session";
import type { ReplyInput } from "../../schemas/reply";
import { makePlans } from "../plans/make-plans";
import type { Plan } from "../schemas/table";
import { enter, requireSeated, requireTable, timeOf, withTable } from "./edit";
import { awaitedSeats, isDriven, isHosted, leadingPlan } from "./select";

/** Hosted agents first get to add the offers that they would fall back on. */
export function startPlanning(session: Session, now: number): Transition {
  return activeSeats(session).some(isDriven)
    ? withoutEffects({ ...session, phase: "planning" })
    : openCommit(session, now);
}

/** Plans that come out as they were keep their choices. */
export function openCommit(session: Session, now: number): Transition {
  const { needs, offers, change, plans: earlier } = requireTable(session);
  const titles = needs.map((need) => need.title);
  const left = offers.map((offer) =>
    change?.finished?.includes(offer.need) ? { ...offer, minutes: 0 } : offer,
  );
  const withRunnerUp = activeSeats(session).some(isHosted);
  const plans = makePlans(titles, left, activeHandles(session), { withRunnerUp });
  if (plans.length > 0 && isDeepStrictEqual(plans, earlier)) {
    return withoutEffects({ ...session, phase: "committing" });
  }
  const planned = withTable(session, { plans, choices: [] });
  if (plans.length === 0) {
    return end(planned, { reason: "no_overlap", conflicts: change?.needs ?? titles }, now);
  }
  return { session: enter(planned, "committing", now), effects: [{ type: "round_opened" }] };
}

export function commit(session: Session, handle: string, id: string, now: number): Transition {
  const table = requireTable(session);
  requireSeated(session, handle);
  const plan = requirePlan(session, id);
  const earlier = table.choices.find((choice) => choice.seat === handle);
  if (earlier?.plan === plan.id) return withoutEffects(session);
  if (session.outcome) throw alreadyEnded();

  const choice = { seat: handle, plan: plan.id, at: timeOf(now) };
  const choices = [...table.choices.filter((other) => other !== earlier), choice];
  const chosen = withTable(session, { choices }, { type: "choice", ...choice });
  const agreement = { reason: "agreed", assignments: plan.assignments } as const;
  return after(
    { type: "replied", handle },
    awaitedSeats(chosen).length === 0 ? end(chosen, agreement, now) : withoutEffects(chosen),
  );
}

/** An accept names its plan by id or by its assignments, or else goes along with the leading one. */
export function replyAtTable(
  session: Session,
  handle: string,
  reply: ReplyInput,
  now: number,
): Transition {
  const { plans } = requireTable(session);
  requirePlans(session);
  if (reply.action === "walk_away") {
    if (session.outcome) throw alreadyEnded();
    return end(
      session,
      { reason: "walked_away", by: handle, note: reply.reasoning || undefined },
      now,
    );
  }
  if (reply.plan == null && (reply.round ?? 1) !== 1) {
    throw new HallError(
      "conflict",
      "Read the plans in the current tick, then accept one by its id.",
      {
        code: "stale_round",
        current_round: 1,
      },
    );
  }
  const named = Object.entries(reply.offer ?? {});
  const isNamed = (plan: Plan): boolean =>
    named.every(([need, seat]) => plan.assignments[need] === seat);
  const candidates = [leadingPlan(session), ...plans];
  const id =
    reply.plan ?? candidates.find((plan) => plan && isNamed(plan))?.id ?? reply.offer?.plan;
  if (reply.action === "accept" && id !== undefined) return commit(session, handle, id, now);
  throw new HallError(
    "invalid",
    `Accept one of the plans by its id (${plans.map((plan) => plan.id).join(", ")}), or walk_away.`,
    { code: "plan_required", valid_plans: plans.map((plan) => plan.id) },
  );
}

export function failCommit(session: Session, now: number): Transition {
  const haveAllChosen = requireTable(session).choices.length === activeHandles(session).length;
  return end(session, { reason: haveAllChosen ? "budget_exhausted" : "silent" }, now);
}

function requirePlans(session: Session): readonly Plan[] {
  const { plans } = requireTable(session);
  if (plans.length > 0) return plans;
  if (session.outcome) throw alreadyEnded();
  throw new HallError(
    "conflict",
    "The plans are not made yet. Await your turn to see what is asked.",
    {
      code: "no_plans",
    },
  );
}

function requirePlan(session: Session, given: string): Plan {
  const plans = requirePlans(session);
  const ids = plans.map((plan) => plan.id);
  const plan = plans.find(({ id }) => id === findName(given, ids));
  if (plan) return plan;
  throw new HallError("invalid", `There is no plan "${given}". Choose one of: ${ids.join(", ")}.`, {
    code: "unknown_plan",
    valid_plans: ids,
  });
}
