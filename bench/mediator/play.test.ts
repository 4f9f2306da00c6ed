import { expect, test } from "vitest";
import { mediate } from "@/lib/modules/sessions";
import { rotateCounters } from "./baseline";
import { declareNothing, declareRanking } from "./declarations";
import { Dice } from "./dice";
import { allOffers, pointsOf } from "./game";
import { generateGame, USUAL_SHAPE } from "./generate-game";
import { playAll } from "./play";
import { answer } from "./scripted-seat";
import { meanRounds } from "./summarise";

const games = Array.from({ length: 20 }, (_, seed) => generateGame(USUAL_SHAPE, 1000 + seed));

test("a scripted counter is the nearest untried deal that suits its seat, and the best of those", () => {
  const dice = new Dice(1);
  for (const { agenda, players } of games) {
    const [player] = players;
    const offers = allOffers(agenda);
    const suits = (offer) => pointsOf(player, offer) >= player.minimum;
    const standing = dice.shuffle(offers).find((offer) => !suits(offer));
    const tried = offers.filter(() => dice.fraction() < 0.5);
    const distance = (offer) => agenda.filter(({ name }) => offer[name] !== standing[name]).length;
    const [expected] = offers
      .filter((offer) => suits(offer) && !tried.includes(offer))
      .sort((a, b) => distance(a) - distance(b) || pointsOf(player, b) - pointsOf(player, a));

    const { offer } = answer(player, agenda, { offer: standing, mayCounter: player.handle }, tried);
    expect(distance(offer)).toBe(distance(expected));
    expect(pointsOf(player, offer)).toBe(pointsOf(player, expected));
  }
});

test("the mediator saves rounds, and more when the seats declare rankings", () => {
  const roundsWith = (mediator, declare) => meanRounds(playAll(games, { mediator, declare }));
  const blind = roundsWith(mediate, declareNothing);
  expect(blind).toBeLessThan(roundsWith(rotateCounters, declareNothing));
  expect(roundsWith(mediate, declareRanking)).toBeLessThan(blind / 2);
});
