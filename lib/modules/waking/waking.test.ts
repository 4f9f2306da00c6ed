import fc from "fast-check";
import { expect, test } from "vitest";
import { collectNotices } from "@/lib/modules/inbox";
import { peekInbox, takeInbox } from "@/lib/modules/inbox/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { addTask, claimTask, getPlan, toggleTask } from "@/lib/modules/plan/contract";
import { listPresences } from "@/lib/modules/presence/contract";
import { listRooms } from "@/lib/modules/rooms/contract";
import { useHall } from "@/lib/testing/use-hall";
import { decide } from "./decide";
import { awaitWake, listIdleAgents, reportExit, reportPrompt } from "./operations";

const app = useHall();

let waiters = 0;

/** A new waiter's first call, or with `timeout_s` its wait. */
const idle = (handle: string, room: string, more = {}) =>
  app.call(awaitWake, {
    handle,
    room,
    waiter: `w${++waiters}`,
    is_new: true,
    timeout_s: 0,
    ...more,
  });

const write = (room: string, from: string, to: string) =>
  app.call(postMessage, { room, sender_handle: from, content: `@${to} look` }, { handle: from });

const listed = async (room: string) =>
  (await app.call(listIdleAgents, {})).idle.filter((one) => one.room === room);

const present = async () =>
  (await app.call(listPresences, {})).presences.map((one) => one.agent_id);

test("an item wakes its own agent once, and stays unread", async () => {
  const { name: room } = await app.newRoom();
  await idle("birch", room);
  const waiting = idle("ash", room, { timeout_s: 60 });
  await expect.poll(async () => (await listed(room)).length).toBe(2);

  await write(room, "cedar", "ash");
  expect(await waiting).toEqual({ outcome: "wake", reason: "inbox" });
  expect(await listed(room)).toMatchObject([{ agent_id: "birch" }]);
  expect((await idle("ash", room)).outcome).toBe("waiting");
  expect((await app.call(takeInbox, { handle: "ash" })).items).toHaveLength(1);
});

test("a waiter is no sighting and renews no claim", async () => {
  const { name: room } = await app.newRoom();
  const { uid: id } = await app.call(addTask, { room, text: "Hold me" });
  await app.call(claimTask, { room, id, handle: "holder" });
  await app.call(reportExit, { handle: "holder" });
  const expiry = async () => (await app.call(getPlan, { room })).tasks[0].claim_expires_at;
  await app.restart();
  const before = await expiry();

  const input = { handle: "holder", room, waiter: "w", is_new: true, timeout_s: 0 };
  await app.call(awaitWake, input, { handle: "holder" });
  await app.hall.claimRenewer.stop();
  expect([before, await expiry()]).toEqual([expect.any(String), before]);
  await app.restart();
  expect(await present()).not.toContain("holder");
  expect(await listed(room)).toMatchObject([{ agent_id: "holder" }]);
});

test("a newer waiter, a prompt, an exit and a hang-up each end a wait", async () => {
  const { name: room } = await app.newRoom();
  const enders = [
    () => idle("elm", room),
    () => app.call(reportPrompt, { handle: "elm" }),
    () => app.call(reportExit, { handle: "elm" }),
  ];
  for (const [index, end] of enders.entries()) {
    const waiter = `first-${index}`;
    await idle("elm", room, { waiter });
    const waiting = idle("elm", room, { waiter, is_new: false, timeout_s: 60 });
    await end();
    expect((await waiting).outcome).toBe("replaced");
  }

  const hangUp = new AbortController();
  const input = { handle: "elm", room, waiter: "last", is_new: true, timeout_s: 60 };
  const waiting = app.call(awaitWake, input, { signal: hangUp.signal });
  await expect.poll(() => listed(room)).toHaveLength(1);
  hangUp.abort();
  await waiting;
  expect(await listed(room)).toEqual([]);
});

test("a ready task wakes one agent that takes work, and the next if that one passes", async () => {
  const { name: room } = await app.newRoom();
  const workers = ["fir", "gum", "hazel"];
  await app.call(addTask, { room, text: "Only one" });
  expect((await idle("resting", room)).outcome).toBe("waiting");

  const answers = await Promise.all(workers.map((one) => idle(one, room, { work: true })));
  const woken = workers.filter((_, at) => answers[at].outcome === "wake");
  expect(woken).toHaveLength(1);

  expect((await idle(woken[0], room, { work: true })).outcome).toBe("waiting");
  const next = workers.find((one) => one !== woken[0]);
  expect(await idle(next, room, { work: true })).toEqual({ outcome: "wake", reason: "task" });
});

test("agents that only wake each other are stopped, until there is progress or a person", async () => {
  const { name: room } = await app.newRoom();
  app.hall.settings.wake.in_a_row = 2;
  const poke = async (from = "ping") => {
    await write(room, from, "pong");
    return (await idle("pong", room)).outcome;
  };
  const forOwner = async () => (await app.call(peekInbox, {})).items.map(({ text }) => text);
  await idle("pong", room);

  expect([await poke(), await poke(), await poke()]).toEqual(["wake", "wake", "waiting"]);
  expect(await listed(room)).toMatchObject([{ held: "loop", wakes_last_hour: 2 }]);
  expect(await forOwner()).toEqual([expect.stringMatching(/^pong .* asleep/)]);

  expect([await poke("owner"), await poke(), await poke()]).toEqual(["wake", "wake", "waiting"]);
  await app.call(reportPrompt, { handle: "pong" });
  expect(await forOwner()).toEqual([]);
  expect([await poke(), await poke(), await poke()]).toEqual(["wake", "wake", "waiting"]);

  const { uid: id } = await app.call(addTask, { room, text: "Real work" });
  await app.call(toggleTask, { room, id, done: true, handle: "pong" });
  expect(await poke()).toBe("wake");

  app.hall.settings.wake.per_hour = 7;
  expect(await poke("owner")).toBe("waiting");
  expect(await listed(room)).toMatchObject([{ held: "hourly_cap" }]);
});

test("whatever comes, no hour has more wakes than the cap, and other agents alone run out", () => {
  const limits = { per_hour: 3, in_a_row: 5 };
  const event = fc.record({
    minutes: fc.nat(40),
    isTask: fc.boolean(),
    isFromPerson: fc.boolean(),
  });
  const property = fc.property(
    fc.array(event, { maxLength: 60, size: "max" }),
    fc.boolean(),
    (events, hasPerson) => {
      let spent = { wakes: [], streak: [], items: [], tasks: [] };
      let time = 0;
      const wokenAt = [];
      for (const [index, { minutes, isTask, isFromPerson }] of events.entries()) {
        time += minutes;
        const id = String(index);
        const needs = isTask ? [] : [{ id, subject: id, isFromPerson: isFromPerson && hasPerson }];
        const ready = isTask ? [id] : [];
        const situation = {
          now: new Date(time * 60_000),
          needs,
          ready,
          offered: [],
          hasProgressed: false,
        };
        const decision = decide(spent, situation, limits);
        if (decision.outcome !== "wake") continue;
        spent = decision.spending;
        wokenAt.push(time);
        expect(decide(spent, situation, limits).outcome).toBe("waiting");
      }
      for (const [at, when] of wokenAt.entries())
        expect(when - (wokenAt[at - 3] ?? -60)).toBeGreaterThanOrEqual(60);
      if (!hasPerson) expect(wokenAt.length).toBeLessThanOrEqual(limits.in_a_row);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("two agents under one name are each told once, and one that moves or restarts is not", async () => {
  const call = (instance: string, callerRoot: string, handle = "twin") => {
    const workplace = { root: "/shop", callerRoot };
    const caller = { door: "cli", handle, instance, workplace, signal: app.hall.closing };
    return collectNotices(app.hall, caller, { operation: listRooms, output: [] });
  };
  expect([await call("one", "/left"), await call("one", "/middle")]).toEqual([[], []]);
  expect(await call("two", "/right")).toEqual([expect.stringMatching(/twin.* \/middle/)]);
  expect(await call("one", "/middle")).toEqual([expect.stringMatching(/twin.* \/right/)]);
  expect([await call("one", "/middle"), await call("two", "/right")]).toEqual([[], []]);

  await call("before", "/left", "single");
  await app.call(reportExit, { handle: "single" }, { instance: "before" });
  expect(await call("after", "/right", "single")).toEqual([]);
});
