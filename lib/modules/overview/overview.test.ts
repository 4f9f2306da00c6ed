import { expect, test } from "vitest";
import { postMessage, setEventStatus } from "@/lib/modules/messages/contract";
import { addTask, setPlanTitle, toggleTask } from "@/lib/modules/plan/contract";
import { abortNegotiation, spawnSession } from "@/lib/modules/sessions/contract";
import { useHall } from "@/lib/testing/use-hall";
import { getOverview } from "./operations";

const app = useHall();

const newRoom = async () => (await app.newRoom()).name;

async function overviewOf(room: string, handle?: string) {
  const { rooms, waiting, more_waiting } = await app.call(getOverview, { handle });
  return {
    card: rooms.find(({ name }) => name === room),
    kinds: waiting.filter((item) => item.room === room).map(({ kind }) => kind),
    more_waiting,
  };
}

function post(room: string, kind: string, recipient_handle?: string) {
  const event = { message_type: "event", metadata: { kind }, content: kind } as const;
  return app.call(postMessage, { room, sender_handle: "reviewer", recipient_handle, ...event });
}

test("a card counts its own room's tasks and unresolved events", async () => {
  const [room, other] = [await newRoom(), await newRoom()];
  await app.call(setPlanTitle, { room, text: "Ship it" });
  await app.call(addTask, { room, text: "Tag the release" });
  await post(room, "action");
  await post(other, "concern");
  await app.call(setEventStatus, {
    room,
    id: (await post(room, "concern")).id,
    status: "resolved",
  });

  const { card, kinds } = await overviewOf(room);
  expect(card).toMatchObject({
    title: "Ship it",
    open_tasks: 1,
    open_actions: 1,
    open_concerns: 0,
    memories: 2,
  });
  expect(kinds).toEqual([]);
});

test("a concern waits for anyone, and an action or a task only for the person whom it names", async () => {
  const room = await newRoom();
  await post(room, "concern");
  await post(room, "action", "owner");
  await post(room, "action", "builder");
  const { id } = await app.call(addTask, { room, text: "Write the README @owner" });
  await app.call(addTask, { room, text: "Tag the release @builder" });

  expect((await overviewOf(room)).kinds).toEqual(["concern"]);
  expect((await overviewOf(room, "owner")).kinds.sort()).toEqual(["action", "concern", "task"]);
  await app.call(toggleTask, { room, id });
  expect((await overviewOf(room, "owner")).kinds).not.toContain("task");
});

test("a session that expects the person comes first, and waits no more once aborted", async () => {
  const room = await newRoom();
  await app.call(spawnSession, { room, topic: "Queue", expect: ["owner", "planner"] });
  await post(room, "concern");
  expect(await overviewOf(room, "owner")).toMatchObject({
    card: { session: { active: true, topic: "Queue" } },
    kinds: ["turn", "concern"],
  });

  await app.call(abortNegotiation, { room });
  await expect.poll(async () => (await overviewOf(room, "owner")).kinds).toEqual(["concern"]);
});

test("past a hundred, the rest are counted and not listed", async () => {
  const room = await newRoom();
  for (let count = 0; count < 101; count++) await post(room, "concern");

  const { kinds, more_waiting } = await overviewOf(room);
  expect(kinds).toHaveLength(100);
  expect(more_waiting).toBeGreaterThan(0);
});
