import type { Sitting } from "@/components/table/sitting";
import type { Step } from "./list-steps";

/** The session as it stood when only these steps had happened. */
export function rewind(ended: Sitting, steps: readonly Step[]): Sitting {
  return steps.reduce((sitting, step) => step.apply(sitting), openingOf(ended));
}

/** What a change left as it was is there from the start. */
function openingOf({ session, table, talk }: Sitting): Sitting {
  const kept = table.needs.filter(({ open }) => !open).map(({ title }) => title);
  return {
    session: { ...session, rounds: [], current_offer: null },
    table: {
      ...table,
      stage: "join",
      seats: [],
      needs: table.needs.map((need) => (need.open ? { ...need, owner: null } : need)),
      offers: table.offers.filter(({ need }) => kept.includes(need)),
      shared_slots: [],
      plans: [],
      choices: [],
      agreed_plan: null,
    },
    talk: { ...talk, round: 0, thread: [], stops: [], revised: [] },
  };
}
