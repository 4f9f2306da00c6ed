import type { AwaitResult } from "@/lib/modules/sessions/contract";
import { Dice } from "../mediator/dice";
import type { Connection } from "./connection";
import { AGENTS, ROOM_PATH } from "./fill-room";
import type { Measure } from "./stage";
import { compare, timed } from "./timing";

const SEATS = AGENTS.slice(0, 6);
const OPTION_COUNTS = [3, 3, 4, 4, 5];
const ROUNDS = 8;
const NEGOTIATION = `${ROOM_PATH}/negotiation`;

const ISSUES = OPTION_COUNTS.map((count, issue) => ({
  name: `issue-${issue}`,
  options: Array.from({ length: count }, (_, option) => `option-${option}`),
}));

/** The seats rank their options and no more, so the mediator has to learn from each round. */
async function openSession(hall: Connection, dice: Dice): Promise<void> {
  const issues = Object.fromEntries(ISSUES.map(({ name, options }) => [name, options]));
  await hall.send("POST", `${ROOM_PATH}/sessions/spawn`, { issues, expect: SEATS });
  for (const handle of SEATS) {
    const ranking = Object.fromEntries(
      ISSUES.map(({ name, options }) => [name, dice.shuffle(options)]),
    );
    await hall.send("POST", `${ROOM_PATH}/sessions`, {
      agent_handle: handle,
      preferences: { ranking },
    });
  }
}

async function playRound(hall: Connection, round: number): Promise<number> {
  const awaitTick = async (handle: string | undefined, wanted: number): Promise<void> => {
    const result = await hall.json<AwaitResult>("GET", `${NEGOTIATION}/await?handle=${handle}`);
    if (result.type !== "tick" || result.round !== wanted) {
      throw new Error(`Round ${wanted} did not open: ${JSON.stringify(result)}`);
    }
  };
  const reply = (handle: string | undefined, action: string): Promise<string> =>
    hall.send("POST", `${NEGOTIATION}/reply`, { handle, action });

  const [first, ...others] = SEATS;
  await awaitTick(first, round);
  for (const [seat, handle] of others.entries()) {
    await reply(handle, (seat + round) % 3 === 0 ? "reject" : "accept");
  }
  const nextTick = awaitTick(others[0], round + 1);
  return timed(() => Promise.all([reply(first, "accept"), nextTick]));
}

export const NEXT_TICK: Measure = {
  name: "The last reply to the next tick",
  baseline: "empty route",
  take({ hall, emptyRoute }) {
    const playSession = async (seed: number): Promise<number[]> => {
      await openSession(hall, new Dice(seed));
      const times: number[] = [];
      for (let round = 1; round <= ROUNDS; round++) times.push(await playRound(hall, round));
      await hall.send("POST", `${NEGOTIATION}/abort`, {});
      return times;
    };
    return compare(playSession, emptyRoute, { blocks: 6, turns: 1 });
  },
};
