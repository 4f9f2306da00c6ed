import { expect, test } from "vitest";
import { listMessages, postMessage } from "@/lib/modules/messages/contract";
import { addTask } from "@/lib/modules/plan/contract";
import { follow } from "@/lib/platform/bus/follow";
import { readHead } from "@/lib/platform/bus/log";
import { useHall } from "@/lib/testing/use-hall";
import { configApplied } from "./events";
import { applyRetention } from "./retention";

const app = useHall({ MYCELIUM_RETENTION_LOG_ENTRIES: "1000" });

const post = (room, content, more = {}) =>
  app.call(postMessage, { room: room.name, sender_handle: "planner", content, ...more });

async function list(room) {
  const { messages, total } = await app.call(listMessages, { room: room.name });
  return { total, contents: messages.map(({ content }) => content).sort() };
}

async function replay(room, after, count) {
  const types = [];
  for await (const { type } of follow(app.hall.bus, { room: room.name }, after, app.hall.closing)) {
    if (types.push(type) === count) return types;
  }
}

test("old messages go only once that is set, and an open event stays", async () => {
  const { prisma } = app.hall.db;
  const room = await app.newRoom();
  await post(room, "stale");
  await post(room, "still open", { message_type: "event", metadata: { kind: "action" } });
  await prisma.message.updateMany({ data: { createdAt: new Date(Date.now() - 31 * 86_400_000) } });
  await post(room, "fresh");

  await applyRetention(app.hall);
  expect((await list(room)).total).toBe(3);

  app.hall.settings.retention.message_days = 30;
  await applyRetention(app.hall);
  expect(await list(room)).toEqual({ total: 2, contents: ["fresh", "still open"] });
  expect(await prisma.logEntry.count({ where: { data: { contains: "stale" } } })).toBe(0);
});

test("the replay log is bounded, and a reader who has fallen off its end is told", async () => {
  const { bus, db } = app.hall;
  const room = await app.newRoom();
  await app.call(addTask, { room: room.name, text: "Ship it", handle: "planner" });
  await post(room, "early");
  await bus.transact(async (tx) => {
    for (let entry = 0; entry < 2200; entry++)
      tx.publish({ ...configApplied.entry({}), type: "x" });
  });
  const recent = await readHead(db.prisma);
  await post(room, "late");

  await applyRetention(app.hall);

  const where = { id: { lte: recent }, type: { notIn: ["plan_changed", "log_trimmed"] } };
  expect(await db.prisma.logEntry.count({ where })).toBeLessThan(1000);
  expect(await db.prisma.logEntry.count({ where: { type: "plan_changed" } })).toBe(1);
  expect(await replay(room, 0, 1)).toEqual(["log_trimmed"]);
  expect(await replay(room, recent, 1)).not.toEqual(["log_trimmed"]);
  expect((await list(room)).contents).toEqual(["early", "late"]);
});
