import type { Issue, Mediation, Offer, Seat, Situation } from "./situation";

/** Asked before every round: what to table, and who may counter. */
export function mediate(situation: Situation): Mediation {
  const { agenda, seats, rounds, fixed, settledOffer } = situation;
  const blocked = agenda.filter((issue) => allowedOptions(issue, seats).length === 0);
  if (fixed && blocked.length > 0) {
    return { kind: "no_overlap", issues: blocked.map((issue) => issue.name) };
  }
  return {
    kind: "offer",
    offer: settledOffer ?? nthOffer(situation, rounds.length),
    mayCounter: seats[rounds.length % seats.length]?.handle,
  };
}

function allowedOptions({ name, options }: Issue, seats: readonly Seat[]): string[] {
  const banned = seats
    .flatMap((seat) => Object.entries(seat.preferences?.never ?? {}))
    .flatMap(([issue, never]) => (issue === name ? never : []));
  return options.filter((option) => !banned.includes(option));
}

function nthOffer({ agenda, seats }: Situation, n: number): Offer {
  let rest = n;
  const choices = agenda.map((issue) => {
    const allowed = allowedOptions(issue, seats);
    const options = allowed.length > 0 ? allowed : issue.options;
    const option = options[rest % options.length] ?? "";
    rest = Math.floor(rest / options.length);
    return [issue.name, option] as const;
  });
  return Object.fromEntries(choices);
}
