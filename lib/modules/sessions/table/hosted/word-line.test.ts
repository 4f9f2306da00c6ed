import { expect, test } from "vitest";
import {
  hangs,
  malformed,
  rateLimits,
  says,
  useModelStandIn,
} from "@/lib/modules/llm/testing/stand-in";
import { useHall } from "@/lib/testing/use-hall";
import { FOOD, Party } from "../testing/party";

const model = useModelStandIn({ MYCELIUM_TALK_PAUSE_S: "0" });
const app = useHall(model.env);

const BY_RULES = { source: "rules", text: `This split works for me. I'm up for “${FOOD}”.` };

/** One hosted agent, whose one line is that it is content. */
async function talkWith(llm: object = {}) {
  const settings = { ...app.hall.settings };
  Object.assign(app.hall.settings, { ...settings, llm: { ...settings.llm, ...llm } });
  const party = await Party.open(app, { needs: [{ title: FOOD }] });
  await party.seat("cook", { like: [FOOD], max_minutes: 180, note: "my car is at the garage" });
  await party.join("planner");
  await party.play("brief");
  await party.play("offers");
  await party.play();
  Object.assign(app.hall.settings, settings);
  return party.talk();
}

test("with a model a hosted agent words its own line, from a prompt that holds no vault", async () => {
  model.play("talk", says({ text: "Glad to shop for the food, Planner." }));

  const { thread } = await talkWith();
  expect(thread).toMatchObject([
    { source: "model", intent: "agree", text: "Glad to shop for the food, Planner." },
  ]);
  expect(model.asked("talk")[0]!.material).not.toMatch(/garage|180/);
});

test.each([
  ["privacy", "I have three hours for the food."],
  ["steward", "I'll do the food, call me on 202 555 0143."],
])(
  "a model's line is stopped by the %s check, and the rules' words go instead",
  async (by, text) => {
    model.play("talk", says({ text }));

    expect(await talkWith()).toMatchObject({ stops: [{ by }], thread: [BY_RULES] });
  },
);

test.each([
  ["malformed JSON", malformed, {}],
  ["an invented seat", says({ text: "I will do the food with Zorblax." }), {}],
  ["a line that loses its need", says({ text: "Happy to book the hall." }), {}],
  ["too long a line", says({ text: "food ".repeat(60) }), {}],
  ["a hang", hangs, { timeout_s: 0.2 }],
  ["a spent budget", says({ text: "The food is mine." }), { daily_tokens: 0 }],
  ["a rate limit", rateLimits(600), {}],
])("after %s the rules word the line", async (_, scene, llm) => {
  model.play("talk", scene);

  expect(await talkWith(llm)).toMatchObject({ stops: [], thread: [BY_RULES] });
});
