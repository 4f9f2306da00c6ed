import { expect, test } from "vitest";
import { useSharedHall } from "@/lib/testing/use-hall";
import { readWishes, type Similarity } from "./read-wishes";

const app = useSharedHall();

const NEEDS = {
  tables: "Carry the heavy tables",
  cook: "Cook dinner",
  cake: "Bake a cake",
  drive: "Drive guests from the station",
  wash: "Wash up",
  clean: "Evening clean-up",
  music: "Choose the music",
  photos: "Take photos",
  invites: "Send the invitations",
};
const needs = Object.values(NEEDS).map((title) => ({ title }));
const slots = ["Saturday morning", "Saturday evening", "Sunday morning"];
const byModel: Similarity = (one, other) => app.hall.embeddings.similarity(one, other);

async function read(brief: object, table = { needs, slots }, similarity = byModel) {
  const keyOf = (title: string) => Object.entries(NEEDS).find(([, t]) => t === title)?.[0] ?? title;
  const wishes = await readWishes(table, brief, similarity);
  return wishes.map(({ need, wish }) => `${wish === "like" ? "+" : "-"}${keyOf(need)}`).join(" ");
}

// The notes and their labels are model-labelled.
test.each([
  ["I cannot carry heavy things", "-tables"],
  ["No lifting, please", "-tables"],
  ["I have a bad back", "-tables"],
  ["I'm seven months pregnant", "-tables"],
  ["I love baking", "+cake"],
  ["I’m hopeless at cooking", "-cook"],
  ["I don't drive", "-drive"],
  ["Driving terrifies me", "-drive"],
  ["I have a car", "+drive"],
  ["I don't have a car", "-drive"],
  ["I don't mind washing up", "+wash"],
  ["Doing the dishes is no problem", "+wash"],
  ["I'm not bad at photography", "+photos"],
  ["I can't wait to make the playlist", "+music"],
  ["Anything but the dishes", "-wash"],
  ["Happy to drive, but I hate cooking", "-cook +drive"],
  ["I can't drive, bake or take pictures", "-cake -drive -photos"],
  ["I'd rather bake than cook", "-cook +cake"],
  ["Cooking? No thanks.", "-cook"],
  ["Driving and photos are not my thing", "-drive -photos"],
  ["I'm a photographer. My knee is sore.", "-tables +photos"],
  ["Please don't put me on invitations", "-invites"],
  ["I can only do mornings", "-clean"],
  ["I have to leave by 4pm", "-clean"],
  ["I work evenings", "-clean"],
  ["I'm not an evening person", "-clean"],
  ["I never get tired of baking", "+cake"],
  ["No strong feelings", ""],
  ["I'm not busy in the evening", ""],
  ["Ben loves baking", ""],
  ["My sister can't drive", ""],
  ["Looking forward to it!", ""],
  ["I can't wait for Saturday", ""],
  ["I don't like cats", ""],
  ["I can't remember the address", ""],
  ["I'm allergic to peanuts", ""],
  ["I will be back on Friday", ""],
  ["I love this idea", ""],
])("%j gives %j", async (note, wishes) => expect(await read({ note })).toBe(wishes));

test("a need is ruled out by the times that were not ticked, and by no others", async () => {
  const timed = [
    { title: "Set up", time: "saturday morning" },
    { title: "Lock up", time: "Sat 22:00" },
    { title: "Shop on Friday" },
    { title: "Tidy up" },
  ];
  const ticking = (...ticked: string[]) => read({ slots: ticked }, { needs: timed, slots });

  expect(await read({ slots: ["Saturday morning", "Sunday morning"] })).toBe("-clean");
  expect(await ticking("Saturday morning")).toBe("-Lock up");
  expect(await ticking("Sunday morning")).toBe("-Set up -Lock up");
  expect(await ticking(...slots)).toBe("");
  expect(await ticking()).toBe("");
});

test("without the embedding model, a shared word still counts", async () => {
  const note = "I cannot carry much, but I love baking";

  expect(await read({ note }, { needs, slots }, async () => undefined)).toBe("-tables +cake");
});
