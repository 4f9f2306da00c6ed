import { activeHandles, outcomeOf } from "@/lib/negotiation/machine/select";
import type { Session } from "@/lib/negotiation/machine/session";
import { listOf } from "@/lib/text/list-of";
import { leadingPlan } from "../machine/select";

/** For the endings that mean something else at a Table than they do in rounds. */
export function describeEnding(session: Session): string | undefined {
  const { reason, conflicts = [] } = outcomeOf(session);
  const plan = leadingPlan(session);
  const uncovered = plan?.uncovered.length ? ` Nobody offered on ${listOf(plan.uncovered)}.` : "";
  const moved = Object.entries(plan?.assignments ?? {})
    .filter(([need]) => session.table?.change?.needs.includes(need))
    .map(([need, seat]) => ` “${need}” goes to ${seat}.`)
    .join("");
  const choices = (session.table?.choices ?? []).map(({ seat, plan }) => `${seat} chose ${plan}`);
  switch (session.table && reason) {
    case "agreed":
      return `${listOf(activeHandles(session))} committed to plan ${plan?.id}.${moved}${uncovered}`;
    case "silent":
      return `The time ran out with no choice of a plan from ${listOf(undecidedSeats(session))}.`;
    case "budget_exhausted":
      return `The time ran out with the seats on different plans: ${listOf(choices)}.`;
    case "no_overlap":
      return `There is no plan, since nobody offered on ${listOf(conflicts)}.`;
    default:
      return undefined;
  }
}

export function undecidedSeats(session: Session): string[] {
  const choices = session.table?.choices ?? [];
  return activeHandles(session).filter((handle) => choices.every(({ seat }) => seat !== handle));
}
