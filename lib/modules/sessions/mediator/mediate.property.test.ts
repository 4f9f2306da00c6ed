import fc from "fast-check";
import { expect, test } from "vitest";
import { mediate } from "./mediate";

const RUNS = { seed: 20, numRuns: 80 };
const ISSUES = ["a", "b", "c"];
const OPTIONS = ["w", "x", "y", "z"];

// Preferences draw on every name, so they often speak of what an agenda lacks.
const agendas = fc
  .array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 3 })
  .map((sizes) =>
    sizes.map((size, index) => ({ name: ISSUES[index], options: OPTIONS.slice(0, size) })),
  );
const some = (keys, value) => fc.dictionary(fc.constantFrom(...keys), value);
const every = (keys, value) => fc.record(Object.fromEntries(keys.map((key) => [key, value])));
const points = fc.oneof(
  fc.integer({ min: -9, max: 9 }),
  fc.double({ min: -1e12, max: 1e12, noNaN: true }),
);
const anySeat = fc.record(
  {
    position: some(ISSUES, fc.constantFrom(...OPTIONS)),
    preferences: fc.record(
      {
        scores: some(ISSUES, some(OPTIONS, points)),
        minimum: points,
        ranking: some(ISSUES, fc.shuffledSubarray(OPTIONS)),
        priorities: fc.shuffledSubarray(ISSUES),
        never: some(ISSUES, fc.shuffledSubarray(OPTIONS, { maxLength: 1 })),
      },
      { requiredKeys: [] },
    ),
  },
  { requiredKeys: [] },
);
const seated = (seat) =>
  fc
    .array(seat, { minLength: 2, maxLength: 4 })
    .map((seats) => seats.map((each, index) => ({ ...each, handle: `seat-${index}` })));

function allOffers(agenda) {
  return agenda.reduce(
    (offers, { name, options }) =>
      offers.flatMap((offer) => options.map((option) => ({ ...offer, [name]: option }))),
    [{}],
  );
}

function isVetoed(offer, seats) {
  return seats.some((seat) =>
    Object.entries(offer).some(([issue, option]) =>
      seat.preferences?.never?.[issue]?.includes(option),
    ),
  );
}

/** Seats that answer at random, and so against their declarations and against themselves. */
const sessions = fc
  .record({
    agenda: agendas,
    seats: seated(anySeat),
    fixed: fc.boolean(),
    seed: fc.integer(),
    dice: fc.infiniteStream(fc.noBias(fc.nat(999))),
  })
  .map(({ dice, ...setup }) => {
    const offers = allOffers(setup.agenda);
    const steps = [];
    let situation = { ...setup, rounds: [], roundsLeft: 16, avoid: [] };
    while (situation.roundsLeft > 0) {
      const mediation = mediate(situation);
      if (mediation.kind === "no_overlap") break;
      steps.push({ situation, mediation });
      const answers = setup.seats.flatMap(({ handle }) => {
        const roll = dice.next().value;
        if (roll < 30) return [];
        if (roll < 500) return [{ handle, action: "accept" }];
        if (handle !== mediation.mayCounter) return [{ handle, action: "reject" }];
        return [{ handle, action: "counter_offer", offer: offers[roll % offers.length] }];
      });
      const silence = answers.length < setup.seats.length ? mediation.offer : undefined;
      situation = {
        ...situation,
        rounds: [
          ...situation.rounds,
          { offer: mediation.offer, mayCounter: mediation.mayCounter, answers },
        ],
        roundsLeft: situation.roundsLeft - 1,
        settledOffer: answers.find((answer) => answer.offer)?.offer ?? silence,
      };
    }
    return { ...setup, offers, steps };
  });

test("it tables the settled offer, or else one from the agenda that holds no never", () => {
  const property = fc.property(sessions, ({ seats, offers, steps }) => {
    const allowed = offers.filter((offer) => !isVetoed(offer, seats));
    for (const { situation, mediation } of steps) {
      if (situation.settledOffer) expect(mediation.offer).toEqual(situation.settledOffer);
      else expect(allowed.length > 0 ? allowed : offers).toContainEqual(mediation.offer);
      if (!mediation.suggestedOffer) continue;
      expect(allowed).toContainEqual(mediation.suggestedOffer);
      expect(mediation.suggestedOffer).not.toEqual(mediation.offer);
    }
  });
  fc.assert(property, RUNS);
});

test("it suggests nothing that its seat has scored or ranked below the standing offer", () => {
  const property = fc.property(sessions, ({ seats, agenda, steps }) => {
    for (const { offer, suggestedOffer, mayCounter } of steps.map((step) => step.mediation)) {
      if (!suggestedOffer) continue;
      const { position, preferences } = seats.find(({ handle }) => handle === mayCounter);
      let gain = 0;
      for (const { name, options } of agenda) {
        const scores = preferences?.scores?.[name] ?? {};
        gain += (scores[suggestedOffer[name]] ?? 0) - (scores[offer[name]] ?? 0);
        if (options.some((option) => option in scores)) continue;
        const ranked = preferences?.ranking?.[name]?.filter((one) => options.includes(one)) ?? [];
        const order = ranked.length > 0 ? ranked : [position?.[name]];
        const asGood = order.slice(0, order.indexOf(offer[name]) + 1);
        if (asGood.length > 0) expect(asGood).toContain(suggestedOffer[name]);
      }
      expect(gain).toBeGreaterThan(-1e-9);
    }
  });
  fc.assert(property, RUNS);
});

test("it repeats no refused offer while an untried one has a chance", () => {
  const property = fc.property(sessions, ({ seats, offers, steps }) => {
    const hasRule = seats.some(
      ({ preferences }) => preferences?.scores && "minimum" in preferences,
    );
    if (hasRule) return;
    for (const { situation, mediation } of steps.filter((step) => !step.situation.settledOffer)) {
      const refused = situation.rounds
        .filter(({ answers }) => answers.some(({ action }) => action !== "accept"))
        .map(({ offer }) => JSON.stringify(offer));
      const untried = offers.filter(
        (offer) => !isVetoed(offer, seats) && !refused.includes(JSON.stringify(offer)),
      );
      if (untried.length > 0) expect(untried).toContainEqual(mediation.offer);
    }
  });
  fc.assert(property, RUNS);
});

test("the first seat may counter first, and each in any 2n rounds, or 3n on a fixed agenda", () => {
  const property = fc.property(sessions, ({ seats, fixed, steps }) => {
    const turns = steps.map(({ mediation }) => mediation.mayCounter);
    const window = seats.length * (fixed ? 3 : 2);
    if (turns.length > 0) expect(turns[0]).toBe("seat-0");
    for (let from = 0; from + window <= turns.length; from++) {
      for (const { handle } of seats) expect(turns.slice(from, from + window)).toContain(handle);
    }
  });
  fc.assert(property, RUNS);
});

test("the same situation gives the same mediation", () => {
  const property = fc.property(sessions, ({ steps }) => {
    for (const { situation, mediation } of steps.slice(-2)) {
      expect(mediate(structuredClone(situation))).toEqual(mediation);
    }
  });
  fc.assert(property, { ...RUNS, numRuns: 20 });
});

test("with full scores it opens with an undominated deal, or says no_overlap if there is none", () => {
  const games = agendas.chain((agenda) => {
    const scores = every(
      agenda.map(({ name }) => name),
      every(OPTIONS, fc.integer({ min: -5, max: 9 })),
    );
    const preferences = fc.record({ scores, minimum: fc.integer({ min: -5, max: 8 }) });
    return fc.record({ agenda: fc.constant(agenda), seats: seated(fc.record({ preferences })) });
  });
  const property = fc.property(games, ({ agenda, seats }) => {
    const totals = (offer) =>
      seats.map(({ preferences }) =>
        agenda.reduce((sum, { name }) => sum + preferences.scores[name][offer[name]], 0),
      );
    const deals = allOffers(agenda).filter((offer) =>
      totals(offer).every((total, seat) => total >= seats[seat].preferences.minimum),
    );
    const mediation = mediate({
      agenda,
      seats,
      fixed: true,
      rounds: [],
      roundsLeft: 20,
      avoid: [],
      seed: 1,
    });
    if (deals.length === 0) {
      expect(mediation.issues).not.toHaveLength(0);
      return;
    }

    expect(deals).toContainEqual(mediation.offer);
    const tabled = totals(mediation.offer);
    const noWorse = deals
      .map(totals)
      .filter((other) => other.every((total, seat) => total >= tabled[seat]));
    for (const other of noWorse) expect(other).toEqual(tabled);
  });
  fc.assert(property, { ...RUNS, numRuns: 300 });
});
