import { expect, it } from "vitest";
import { listMessages } from "@/lib/modules/messages/contract";
import { getPlan } from "@/lib/modules/plan/contract";
import { listPresences } from "@/lib/modules/presence/contract";
import { getRoom } from "@/lib/modules/rooms/contract";
import { listSessions } from "@/lib/modules/sessions/contract";
import { isDemoRoom } from "@/lib/transports/demo/demo-room";
import { playDemo } from "@/lib/transports/demo/play-demo";
import { Shell } from "../support/cli";
import { useServer } from "../support/use-server";

const server = useServer();

it("plays a genuine and a steamrolled decision and one collision, in a new room each time", async () => {
  const shell = new Shell(server.url);
  const rooms = [
    (await shell.json("mycelium demo --pace 0 --json")).room,
    (await playDemo(server.client, { pace: 0 })).room,
  ];
  expect(new Set(rooms).size).toBe(2);

  for (const room of rooms) {
    expect(isDemoRoom(await server.call(getRoom, { room }))).toBe(true);
    expect(await server.call(listSessions, { parent_room: room })).toMatchObject([
      { verdict: "contested", outcome: { reason: "agreed" } },
      { verdict: "genuine", outcome: { assignments: { conflicts: "merge by field" } } },
    ]);
    const { tasks } = await server.call(getPlan, { room });
    expect(tasks.filter((task) => task.claimed_by)).toHaveLength(3);
    expect((await server.call(listMessages, { room, status: "unresolved" })).total).toBe(2);
  }
  const { collisions, conflicts } = await server.call(listPresences, {});
  expect(conflicts).toMatchObject([{ files: [{ symbols: ["enqueue"] }] }]);
  expect(collisions).toMatchObject([
    { reason: "same_worktree", agent_ids: ["demo-backend", "demo-frontend"] },
  ]);
});

it("stops when it is told to, and marks no other room as a demo", async () => {
  const stop = new AbortController();
  const steps: number[] = [];
  const onStep = ({ number }: { number: number }) => {
    steps.push(number);
    if (number === 2) stop.abort();
  };
  await expect(playDemo(server.client, { pace: 0, onStep, signal: stop.signal })).rejects.toThrow();

  expect(steps).toEqual([1, 2]);
  expect(isDemoRoom(await server.call(getRoom, { room: await server.newRoom() }))).toBe(false);
});
