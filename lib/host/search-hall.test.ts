import { beforeAll, expect, test } from "vitest";
import { eventually, write } from "@/lib/modules/memory/testing/room-files";
import { postMessage } from "@/lib/modules/messages/contract";
import { searchHall } from "@/lib/modules/search/contract";
import { useHall } from "@/lib/testing/use-hall";

const app = useHall();
const EVERYTHING = ["notes", "messages", "tasks"];
let shop;
let zoo;

const say = (room, content) =>
  app.call(postMessage, { room: room.name, sender_handle: "bo", content });
const find = async (query, more = {}) =>
  (await app.call(searchHall, { query, ...more })).results
    .filter(({ weak }) => !weak)
    .map(({ kind, room_name, snippet }) => `${kind} in ${room_name}: ${snippet}`);

beforeAll(async () => {
  await eventually(async () => expect(await app.hall.embeddings.embed("ready")).toBeDefined());
  [shop, zoo] = [await app.newRoom(), await app.newRoom()];
  await write(app, shop, "decisions/pay", "Payments go through Stripe webhooks.");
  await write(app, zoo, "context/fur", "Each zebra has its own stripe pattern.");
  await say(shop, "I deployed the 100% café build");
  for (let n = 0; n < 5; n++) await say(shop, `Build ${n} is green`);
  await say(zoo, "The penguins have been fed");
});

test("notes are the default, and one room's best match does not pass for another's", async () => {
  expect((await find("stripe webhooks"))[0]).toMatch(`note in ${shop.name}`);
  expect(await find("stripe", { rooms: [zoo.name, zoo.name] })).toHaveLength(1);
  expect(await find("penguins", { mode: "keyword" })).toEqual([]);
  await expect(find("x", { rooms: [shop.name, "nowhere"] })).rejects.toMatchObject({ status: 404 });
});

test("a message is found by any form of its words, however old, and a recent one by its meaning", async () => {
  for (const query of ["deploying", "Café", "%"]) {
    expect(await find(query, { in: EVERYTHING, mode: "keyword" })).toEqual([
      `message in ${shop.name}: I deployed the 100% café build`,
    ]);
  }
  expect((await find("did the birds eat", { in: ["messages"] }))[0]).toMatch("penguins");
});
