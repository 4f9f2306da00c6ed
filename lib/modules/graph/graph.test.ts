import { describe, expect, it } from "vitest";
import { deleteMemory } from "@/lib/modules/memory/contract";
import { putFile, write } from "@/lib/modules/memory/testing/room-files";
import { postMessage } from "@/lib/modules/messages/contract";
import type { Room } from "@/lib/modules/rooms";
import { awaitAsText, postEnvelope } from "@/lib/modules/sessions/contract";
import { endLiveSession } from "@/lib/modules/sessions/steer-session";
import { Team } from "@/lib/modules/sessions/testing/team";
import { useHall } from "@/lib/testing/use-hall";
import { describeEdges } from "./graph";
import { getGraph, getGraphPath, queryGraph, rebuildGraph } from "./operations";

const app = useHall();

const SQLITE = "SQLite locked under high write load on Friday, so we moved to Postgres.";

async function relationsOf({ name: room }: Room) {
  const { nodes, edges } = await app.call(getGraph, { room });
  return describeEdges(nodes, edges);
}

async function storageRoom() {
  const room = await app.newRoom();
  await write(app, room, "failed/sqlite", SQLITE);
  await write(app, room, "decisions/db", "We use Postgres. See failed/sqlite.", {
    tags: ["database"],
  });
  await write(app, room, "context/lunch", "Sandwiches arrive at noon.");
  return room;
}

describe("the graph", () => {
  it("follows an edit, a deletion and a link's target that comes later", async () => {
    const room = await app.newRoom();
    await write(app, room, "work/a", "See [b](b.md).", { tags: ["Caching"] });
    expect(await relationsOf(room)).toEqual(["work/a tagged Caching"]);
    await write(app, room, "work/b", "Ask @reviewer.");
    expect(await relationsOf(room)).toContain("work/a links to work/b");

    await write(app, room, "work/a", "This supersedes [b](b.md).", { tags: [] });
    expect(await relationsOf(room)).toEqual([
      "work/a supersedes work/b",
      "work/b mentions @reviewer",
    ]);
    await app.call(deleteMemory, { room: room.name, key: "work/b" });
    expect(await app.call(getGraph, { room: room.name })).toMatchObject({
      nodes: [{ id: "memory:work/a" }],
      edges: [],
    });
  });

  it("is built unasked, also from what changed while the Hall was down, and rebuilds the same", async () => {
    const room = await storageRoom();
    await app.restart(() => putFile(room, "work/move.md", "Copy the rows out of SQLite."));
    await expect
      .poll(() => app.hall.db.prisma.graphSource.count({ where: { roomId: room.id } }))
      .toBe(4);

    const before = await app.call(getGraph, { room: room.name });
    expect(describeEdges(before.nodes, before.edges)).toContain("work/move mentions SQLite");
    await app.call(rebuildGraph, { room: room.name });
    expect(await app.call(getGraph, { room: room.name })).toEqual(before);
  });

  it("holds an event's provenance until it expires, and no idle chat", async () => {
    const room = await app.newRoom();
    const sent = { room: room.name, sender_handle: "planner" };
    const provenance = [{ type: "pr", ref: "shop/api#48" }];
    await app.call(postMessage, { ...sent, content: "thanks" });
    const { id } = await app.call(postMessage, {
      ...sent,
      content: "merged",
      message_type: "event",
      metadata: { kind: "source_event", ttl_seconds: 600, provenance },
    });
    expect(await relationsOf(room)).toEqual([
      '@planner sent "merged"',
      '"merged" derived from shop/api#48',
    ]);

    await app.hall.db.prisma.message.update({ where: { id }, data: { expiresAt: new Date(0) } });
    expect(await relationsOf(room)).toEqual([]);
  });

  it("holds what an agreement chose and turned down, and who accepted it", async () => {
    const room = await app.newRoom();
    const team = new Team(app, room.name);
    await team.open({ issues: { db: ["postgres", "sqlite"] } });
    const { decision_key: key } = await team.agree({ db: "postgres" });
    expect(await relationsOf(room)).toEqual(
      expect.arrayContaining([
        `${key} chose postgres`,
        `${key} rejected sqlite`,
        `${key} settles db`,
        `sqlite option for db (${key})`,
        `@reviewer accepted ${key}`,
      ]),
    );
  });
});

describe("queries", () => {
  it("walk from a concept however it is spelled, and suggest one for a slip", async () => {
    const { name: room } = await storageRoom();
    const idsAt = async (depth: number) =>
      (await app.call(getGraph, { room, concept: "DataBases", depth })).nodes.map(({ id }) => id);
    expect(await idsAt(1)).toEqual(["concept:database", "memory:decisions/db"]);
    expect(await idsAt(2)).toContain("memory:failed/sqlite");
    await expect(app.call(getGraph, { room, concept: "sqlit" })).rejects.toThrow('mean "SQLite"');
    expect(await app.call(getGraph, { room, limit: 2 })).toMatchObject({
      nodes: { length: 2 },
      total_nodes: 6,
    });
  });

  it("find a shortest path, or say that there is none", async () => {
    const { name: room } = await storageRoom();
    const path = await app.call(getGraphPath, { room, from: "database", to: "SQLite" });
    expect(path.edges.map(({ relation }) => relation)).toEqual(["tagged", "cites", "mentions"]);
    expect(
      await app.call(getGraphPath, { room, from: "context/lunch", to: "SQLite" }),
    ).toMatchObject({
      found: false,
      nodes: [],
    });
  });

  it("find concepts by meaning, with their sources, also for an envelope", async () => {
    const { name: room } = await storageRoom();
    await expect.poll(() => app.hall.embeddings.embed("ready"), { timeout: 80_000 }).toBeDefined();
    const intent = "relational data store";
    const found = await app.call(queryGraph, { room, intent });
    expect(found.concepts).toContainEqual(
      expect.objectContaining({
        label: "database",
        sources: [{ type: "memory", ref: "decisions/db" }],
      }),
    );
    expect(found.nodes.map(({ id }) => id)).not.toContain("memory:context/lunch");

    const episode = `urn:ioc:mycelium:episode:${room}`;
    const answer = await app.call(postEnvelope, {
      header: { protocol: "SSTP", kind: "knowledge", message: { episode } },
      payload: { data: { intent, limit: 5 } },
    });
    expect(answer.payload.data).toMatchObject(found);
  });
});

describe("precedents", () => {
  async function tickOn(room: Room, issues: Record<string, string[]>, topic?: string) {
    const team = new Team(app, room.name);
    await team.open({ issues, topic });
    const tick = await team.tick();
    await endLiveSession(app.hall, room, "Only looking.");
    return tick;
  }

  it("show a failure to a session that weighs that option, and to no other", async () => {
    const room = await app.newRoom();
    await write(app, room, "failed/sqlite", SQLITE);
    const tick = await tickOn(room, { storage: ["SQLite", "files"] });
    expect(tick.precedents).toEqual([
      { kind: "failure", key: "failed/sqlite", summary: SQLITE, about: ["SQLite"] },
    ]);
    expect(awaitAsText({ type: "tick", ...tick })).toContain("## Precedents\n- Failed before");

    const sentences = await tickOn(room, { approach: ["Keep the cache in SQLite", "No cache"] });
    expect(sentences.precedents).toMatchObject([{ key: "failed/sqlite" }]);
    const unrelated = await tickOn(room, { budget: ["low", "high"], day: ["monday", "friday"] });
    expect(unrelated.precedents).toBeUndefined();
  });

  it.each([
    ["failed/sqlite", SQLITE, "postgres"],
    ["failed/first-try", "Postgres was too heavy for a laptop, unlike SQLite.", "sqlite"],
  ])("steer an otherwise even offer away from what %s blames", async (key, text, left) => {
    const room = await app.newRoom();
    await write(app, room, key, text);
    expect((await tickOn(room, { db: ["sqlite", "postgres"] })).current_offer).toEqual({
      db: left,
    });
  });

  it("show an earlier agreement on the same issue", async () => {
    const room = await app.newRoom();
    const team = new Team(app, room.name);
    await team.open({ topic: "launch" });
    const { decision_key: key } = await team.agree({ budget: "high", day: "friday" });
    expect((await tickOn(room, { budget: ["small", "large"] })).precedents).toEqual([
      { kind: "decision", key, summary: "launch: budget=high; day=friday", about: ["budget"] },
    ]);
    expect(
      (await tickOn(room, { risk: ["low", "high"], owner: ["planner"] })).precedents,
    ).toBeUndefined();
  });
});
