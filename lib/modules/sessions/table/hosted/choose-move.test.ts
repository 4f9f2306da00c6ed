import fc from "fast-check";
import { expect, test } from "vitest";
import type { Bid } from "../plans/score";
import type { Brief } from "../schemas/brief";
import { lineTextField } from "../schemas/talk";
import { chooseMove, firstOffers } from "./choose-move";
import { saySentence } from "./phrases";
import type { Heard, Revision, Scene } from "./scene";
import { completeTrade } from "./trades";

const TITLES = ["Buy the food", "Find a place", "Send invitations", "Tidy up", "x".repeat(200)];
const [FOOD, PLACE, INVITES] = TITLES as [string, string, string];

/** Two rounds among hosted agents, with no engine around them. */
function talk(titles: string[], briefs: Brief[], given?: Bid[], heard: Heard[] = []) {
  const seats = briefs.map((_, index) => `seat${index}`);
  const thread = [...heard];
  let offers = given ?? [];
  const sceneOf = (me: string, canBeAnswered = true): Scene => {
    const [brief, needs] = [briefs[seats.indexOf(me)]!, titles.map((title) => ({ title }))];
    return { me, brief, seats, needs, givenUp: [], offers, thread, canBeAnswered };
  };
  const revise = (me: string, { offer = [], withdraw = [] }: Partial<Revision> = {}) => {
    offers = [...offers.filter((bid) => bid.seat !== me || !withdraw.includes(bid.need)), ...offer];
  };

  if (!given) for (const me of seats) revise(me, { offer: firstOffers(sceneOf(me)) });
  const before = offers;
  for (const [turn, me] of [...seats, ...seats].entries()) {
    const move = chooseMove(sceneOf(me, turn < 2 * seats.length - 1));
    if (!move) continue;
    const line = { id: `line${thread.length}`, from: me, ...move.line, to: move.line.to ?? "room" };
    revise(me, move);
    thread.push(line);
    if (seats.includes(line.to)) revise(line.to, completeTrade(sceneOf(line.to), line));
  }
  return { seats, before, offers, thread, intents: thread.map((line) => line.intent) };
}

const takers = (offers: Bid[]) => offers.map((bid) => `${bid.seat}: ${bid.need}`).sort();
const bid = (seat: string, need: string): Bid => ({ seat, need, minutes: 40, effort: "medium" });

test("seats who all want the same need ask, trade and agree until every need is covered", () => {
  const like = ["finding the place"];
  const { intents, offers } = talk(
    [FOOD, PLACE, INVITES],
    [{ like }, { like }, { like, avoid: ["food"] }],
  );

  expect(intents).toEqual(expect.arrayContaining(["ask", "trade", "agree"]));
  expect(new Set(offers.map((offer) => offer.need)).size).toBe(3);
  expect(new Set(offers.map((offer) => offer.seat)).size).toBe(3);
});

test("two seats swap when each would rather have the other's need, and not otherwise", () => {
  const offers = [bid("seat0", FOOD), bid("seat1", PLACE)];
  const swapped = talk([FOOD, PLACE], [{ like: [PLACE] }, { like: [FOOD] }], offers);
  const refused = talk([FOOD, PLACE], [{ like: [PLACE] }, { avoid: [FOOD] }], offers);

  expect(takers(swapped.offers)).toEqual([`seat0: ${PLACE}`, `seat1: ${FOOD}`]);
  expect(refused.intents).toEqual(["trade", "disagree"]);
  expect(refused.offers).toEqual(offers);
});

test("an agent raises a caveat about an uncovered need that its person would avoid", () => {
  const { intents } = talk([FOOD, PLACE], [{ avoid: [FOOD] }, { avoid: [FOOD] }]);

  expect(intents).toEqual(["ask", "caveat"]);
});

test("an outside agent's trade is read from its prose, and nothing is left uncovered on its word", () => {
  const text = "I can find a place if you buy the food";
  const trade: Heard = { id: "t", from: "planner", to: "seat0", intent: "trade", text };
  const { thread, offers } = talk([FOOD, PLACE], [{}], [bid("seat0", PLACE)], [trade]);

  expect(thread[1]).toMatchObject({ intent: "agree", re: "t" });
  expect(takers(offers)).toEqual([`seat0: ${FOOD}`, `seat0: ${PLACE}`]);
});

test("talk never uncovers a need, offers on an avoided one, or goes past a person's time", () => {
  const brief = fc.record({
    like: fc.subarray(TITLES),
    avoid: fc.subarray(TITLES, { maxLength: 2 }),
    max_minutes: fc.option(fc.integer({ min: 0, max: 130 })),
  });
  const byHand = fc.array(fc.constantFrom(...TITLES), { minLength: 5, maxLength: 5 });
  const briefs = fc.array(brief, { minLength: 2, maxLength: 5 });
  const property = fc.property(briefs, fc.option(byHand, { freq: 2 }), (briefs, picks) => {
    const given = picks?.slice(0, briefs.length).flatMap((need, index) => {
      const { avoid, max_minutes } = briefs[index]!;
      return avoid.includes(need) || (max_minutes ?? 40) < 40 ? [] : bid(`seat${index}`, need);
    });
    const { seats, before, offers, thread } = talk(TITLES, briefs, given);

    expect(offers.map((offer) => offer.need)).toEqual(
      expect.arrayContaining(before.map((offer) => offer.need)),
    );
    expect(new Set(takers(offers)).size).toBe(offers.length);
    for (const [index, { avoid, max_minutes }] of briefs.entries()) {
      const own = offers.filter((offer) => offer.seat === seats[index]);
      expect(own.filter((offer) => avoid.includes(offer.need))).toEqual([]);
      expect(own.reduce((sum, offer) => sum + offer.minutes, 0)).toBeLessThanOrEqual(
        max_minutes ?? Infinity,
      );
    }
    for (const line of thread) lineTextField.parse(line.text);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["I will take the README.", "answer"],
  ["Who has a car?", "ask"],
  ["I would rather not carry things.", "caveat"],
])("a person's %j is said as %s", (sentence, intent) => {
  expect(saySentence({ text: sentence }).line.intent).toBe(intent);
});
