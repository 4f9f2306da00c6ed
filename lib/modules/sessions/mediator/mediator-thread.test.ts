import { expect, onTestFinished, test } from "vitest";
import { mediate } from "./mediate";
import { MediatorThread } from "./mediator-thread";

const situation = {
  agenda: [{ name: "db", options: ["postgres", "sqlite", "mysql"] }],
  fixed: true,
  seats: [{ handle: "planner" }, { handle: "reviewer" }],
  rounds: [],
  roundsLeft: 20,
  avoid: [],
  seed: 1,
};

function startThread() {
  const thread = new MediatorThread(process.cwd());
  onTestFinished(() => thread.stop());
  return thread;
}

test("calls made at once each get their own mediation", async () => {
  const thread = startThread();
  const situations = [1, 2, 3, 4, 5].map((seed) => ({ ...situation, seed }));
  const mediations = await Promise.all(situations.map((each) => thread.mediate(each)));
  expect(mediations).toEqual(situations.map(mediate));
});

test("a call that kills the thread fails, and the next gets a new thread", async () => {
  const thread = startThread();
  await expect(thread.mediate({ ...situation, agenda: null })).rejects.toThrow(TypeError);
  expect(await thread.mediate(situation)).toEqual(mediate(situation));
});

test("a stopped thread does not start again", async () => {
  const thread = startThread();
  await thread.mediate(situation);
  await thread.stop();
  await expect(thread.mediate(situation)).rejects.toThrow("stopped");
});
