import { expect, test } from "vitest";
import { streamAgent } from "@/lib/host/contract";
import { writeMemories } from "@/lib/modules/memory/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { addTask, claimTask, getPlan } from "@/lib/modules/plan/contract";
import { listRooms } from "@/lib/modules/rooms/contract";
import { useHall } from "@/lib/testing/use-hall";
import { closeMission, handshake, listPresences, openMission, reportEdits } from "./operations";
import { tellCollisions } from "./tell-collisions";

const app = useHall();

const find = async (agent: string) =>
  (await app.call(listPresences, {})).presences.find(({ agent_id }) => agent_id === agent);

test("every call is counted, though few are written, and a restart keeps them", async () => {
  for (let call = 0; call < 30; call++) await app.call(listRooms, {}, { handle: "busy" });

  expect(await find("busy")).toMatchObject({ query_count: 30, mutation: {} });
  const writes = await app.hall.db.prisma.logEntry.count({
    where: { data: { contains: '"busy"' } },
  });
  expect(writes).toBeLessThan(10);

  await app.restart();
  expect((await find("busy"))?.query_count).toBe(30);
});

test("a run of like calls is counted whole, and keeps the change of room in its midst", async () => {
  const [first, second] = [await app.newRoom(), await app.newRoom()];
  for (const { name: room } of [first, first, first, second, second]) {
    await app.call(getPlan, { room }, { handle: "mover" });
  }
  expect(await find("mover")).toMatchObject({ query_count: 5, room: second.name });
});

test("neither a person nor an open stream is a sighting", async () => {
  await app.call(listRooms, {}, { handle: "owner", isPerson: true });
  await app.call(streamAgent, { handle: "listener" });

  expect([await find("owner"), await find("listener")]).toEqual([undefined, undefined]);
});

test("a write to memory is a mutation; chat and a refused write are not", async () => {
  const { name: room } = await app.newRoom();
  const item = { key: "note", value: "Hello", created_by: "writer" };

  await app.call(postMessage, { room, sender_handle: "writer", content: "Hello" });
  await expect(
    app.call(writeMemories, { room, items: [{ ...item, base_version: 9 }] }),
  ).rejects.toThrow();
  expect(await find("writer")).toMatchObject({ root: `room:${room}`, query_count: 2 });
  expect((await find("writer"))?.mutation).toEqual({});

  await app.call(writeMemories, { room, items: [item] });
  expect((await find("writer"))?.mutation.observed).toBe("room");
});

test("the task is the open mission, else the claim", async () => {
  const { name: room } = await app.newRoom();
  const { id } = await app.call(addTask, { room, text: "Write the parser" });
  await app.call(claimTask, { room, id, handle: "builder" });

  const mission = await app.call(openMission, { agent_id: "builder", task: "Fix the build" });
  expect((await find("builder"))?.task_ref).toBe("Fix the build");

  await app.call(closeMission, { id: mission.id });
  expect((await find("builder"))?.task_ref).toBe("Write the parser");
  await expect(app.call(closeMission, { id: mission.id })).rejects.toMatchObject({ status: 404 });
});

test("any call by a claim's holder renews it", async () => {
  const { name: room } = await app.newRoom();
  const { id } = await app.call(addTask, { room, text: "Keep at it" });
  const expiry = async () =>
    Date.parse((await app.call(getPlan, { room })).tasks[0].claim_expires_at!);
  await app.call(claimTask, { room, id, handle: "steady" });
  await app.restart();
  const before = await expiry();

  await app.call(listRooms, {}, { handle: "steady" });

  await expect.poll(expiry).toBeGreaterThan(before);
});

test("an edit answers with the collision, and the roster can be narrowed to its project", async () => {
  const root = "/projects/shop";
  await app.call(handshake, {
    agent_id: "api",
    root,
    intent: "rework auth",
    working_set: ["src/auth/"],
  });
  const caller_root = "/projects/shop-ui";

  const entry = await app.call(reportEdits, {
    agent_id: "ui",
    root,
    caller_root,
    paths: [`${caller_root}/src/auth/login.ts`],
  });

  expect(entry).toMatchObject({
    query_count: 1,
    collisions: [{ reason: "declared_overlap", paths: ["src/auth/login.ts"] }],
  });
  expect(await app.call(listPresences, { brain: `${root}/` })).toMatchObject({
    presences: [{ agent_id: "api" }, { agent_id: "ui" }],
    served_brain: { project_root: root, display_name: "shop" },
  });
});

test("each editor is told of a collision once, and again of a newcomer", async () => {
  const edit = (agent_id: string) =>
    app.call(reportEdits, { agent_id, root: "/told", paths: ["a.ts"] });
  const tell = (agent: string) => tellCollisions(app.hall, agent);
  await edit("one");
  await edit("two");

  expect(await tell("one")).toEqual([expect.stringContaining("two edited files (a.ts)")]);
  expect(await tell("two")).toHaveLength(1);
  await edit("one");
  expect(await tell("one")).toEqual([]);

  await edit("three");
  expect(await tell("one")).toEqual([expect.stringContaining("three")]);
});

test("agents that only write to a room from one checkout are shown, not interrupted", async () => {
  const { name: room } = await app.newRoom();
  const workplace = { root: "/quiet" };
  for (const handle of ["left", "right"])
    await app.call(addTask, { room, text: handle }, { handle, workplace });

  expect((await app.call(listPresences, { brain: "/quiet" })).collisions).toHaveLength(1);
  expect(await tellCollisions(app.hall, "left")).toEqual([]);
});

test("an agent and its collision leave at the TTL", async () => {
  for (const agent_id of ["ghost-1", "ghost-2"])
    await app.call(handshake, { agent_id, root: "/gone", intent: "edit" });
  expect((await app.call(listPresences, { brain: "/gone" })).collisions).toHaveLength(1);

  Object.assign(app.hall.settings, { ...app.hall.settings, presence: { ttl_s: 0.1 } });

  await expect
    .poll(() => app.call(listPresences, {}))
    .toMatchObject({ presences: [], collisions: [] });
});
