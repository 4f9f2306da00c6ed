import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { getMemory } from "@/lib/modules/memory/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { requireChannel } from "@/lib/modules/rooms";
import { searchMemories } from "@/lib/modules/search/contract";
import { useSharedHall } from "@/lib/testing/use-hall";
import { replyByMessage } from "./cast-reply";
import { findAsks } from "./find-asks";
import * as operations from "./operations";
import { endLiveSession } from "./steer-session";
import { listLiveSessions } from "./store/find-session";
import { ISSUES, Team } from "./testing/team";

const app = useSharedHall();

async function newTeam() {
  const room = await app.newRoom();
  const file = (name: string) => path.join(room.dir, name);
  const read = (name: string) => readFile(file(name), "utf8");
  return { room, file, read, team: new Team(app, room.name) };
}

describe("the arc", () => {
  it("goes from three sentences to a plan, a decision and an episode", async () => {
    const { team, room, read } = await newTeam();
    await team.open(
      { issues: undefined },
      {
        planner: { intent: "Spend what it takes." },
        reviewer: { intent: "Keep it small." },
        tester: { intent: "Leave time to test." },
      },
    );
    expect((await team.tick()).issues).toEqual(["approach"]);

    const consensus = await team.agree({ scope: "wide", budget: "high" }, { confidence: 0.9 });
    const { short_id } = await team.status();
    expect(consensus).toMatchObject({
      broken: false,
      reason: "agreed",
      plan: "scope=wide; budget=high",
      plan_file: "plan/tasks.md",
      decision_key: `decisions/budget-scope-${short_id}`,
      cfn_persisted: true,
      verdict: "genuine",
      l9: { header: { kind: "commit", subkind: "converged" } },
    });
    expect(await read("plan/tasks.md")).toContain("- [ ] budget: high");
    expect(await read(`${consensus.decision_key}.md`)).toContain("Keep it small.");

    const episode = await app.call(getMemory, { room: room.name, key: consensus.episode_key });
    const recorded = episode.content_text.split("\n").filter((line) => line.startsWith("{"));
    const sent = (await team.messages()).flatMap(({ content }) => JSON.parse(content).l9 ?? []);
    expect(recorded.map((line) => JSON.parse(line))).toEqual(sent);

    const find = async (query: string) =>
      (await app.call(searchMemories, { room: room.name, query, mode: "keyword" })).results;
    expect(await find("tabled")).toMatchObject([{ memory: { key: consensus.episode_key } }]);
    expect(episode.content_text).toContain('"subkind"');
    expect(await find("subkind")).toEqual([]);
  });

  it("gives a second negotiation its own ticks, and keeps ticked and hand-written tasks", async () => {
    const { team, file, read } = await newTeam();
    await team.open();
    await team.agree({ budget: "high", day: "friday" });
    const ticked = (await read("plan/tasks.md")).replace("[ ] budget", "[x] budget");
    await writeFile(file("plan/tasks.md"), `${ticked}- [ ] Write the notes\n`);

    const { session_room } = await team.open();
    const tick = await team.tick("reviewer");
    expect(tick).toMatchObject({ session: session_room, round: 1, your_last_action: null });
    expect(tick.plan_open_tasks).toEqual([expect.stringContaining("friday"), "Write the notes"]);

    await team.agree({ budget: "low", day: "monday" });
    expect((await read("plan/tasks.md")).match(/\[.\] [^(\n]+\w/g)).toEqual([
      "[x] budget: high",
      "[ ] day: monday",
      "[ ] Write the notes",
      "[ ] budget: low",
    ]);
  });

  it("records a failure as an episode, and leaves the plan alone", async () => {
    const { team, read } = await newTeam();
    await team.open(
      {},
      {
        planner: { preferences: { never: { Budget: ["LOW"] } } },
        reviewer: { preferences: { never: { budget: ["high"] } } },
      },
    );
    const consensus = await team.consensus();
    expect(consensus).toMatchObject({ reason: "no_overlap", conflicts: ["budget"], round: 0 });
    expect(await read(`${consensus.episode_key}.md`)).toContain('"subkind":"abort"');
    await expect(read("plan/tasks.md")).rejects.toThrow("ENOENT");
  });

  it("announces an agreement even if its record cannot be written, and says so", async () => {
    const { team, file } = await newTeam();
    await rm(file("decisions"), { recursive: true });
    await writeFile(file("decisions"), "a file where the folder was");
    await team.open();
    expect(await team.agree({ budget: "high" })).toMatchObject({
      reason: "agreed",
      cfn_persisted: false,
      plan_file: "plan/tasks.md",
      warnings: [expect.stringContaining("was not written")],
    });
  });

  it("shows the owner's decision as that, with a plan and with no score or prior", async () => {
    const { team, room, read } = await newTeam();
    await team.open({ topic: "release" });
    await team.reply("planner", "accept", { confidence: 0.9 });
    await team.reply("reviewer", "reject", { confidence: 0.9 });
    await app.call(operations.decideNegotiation, { room: room.name, offer: { day: "friday" } });

    const consensus = await team.consensus();
    expect([consensus.reason, consensus.metrics]).toEqual(["decided", undefined]);
    expect(await read("plan/tasks.md")).toContain("day: friday");
    expect(await read(`${consensus.decision_key}.md`)).toContain("The owner decided");
    await expect(read("l9/rule_update/release.md")).rejects.toThrow("ENOENT");
  });
});

describe("a room's live session", () => {
  it("is one, however many spawn and join at once", async () => {
    const { team, room } = await newTeam();
    const opened = await Promise.all([
      app.call(operations.spawnSession, { room: room.name }),
      ...["a", "b", "c", "c"].map((handle) => team.join(handle)),
    ]);
    expect(new Set(opened.map((one) => one.coordination_session_id)).size).toBe(1);
    expect(opened.filter((one) => "seat_key" in one && one.seat_key)).toHaveLength(3);
  });

  it("is returned for the same agenda, and stands in the way of another", async () => {
    const { team, room } = await newTeam();
    const { short_id } = await team.open();
    const spawn = (issues: Record<string, string[]>) =>
      app.call(operations.spawnSession, { room: room.name, issues });
    expect(await spawn({ Day: ISSUES.day, budget: ISSUES.budget })).toMatchObject({ short_id });
    await expect(spawn({ day: ISSUES.day })).rejects.toMatchObject({ status: 409 });
    await expect(spawn({ day: ["a-b", "A B"] })).rejects.toMatchObject({ status: 422 });
  });

  it("asks expected agents to join, and then the seats that owe a reply", async () => {
    const { team, room } = await newTeam();
    const asks = (handle: string) => findAsks(app.hall, { handle, room: room.name });
    const spawn = { topic: "release", expect: ["planner", "reviewer"] };
    const { session_room: session } = await team.open(spawn, { planner: {} });
    expect(await asks("reviewer")).toEqual([
      { room: room.name, session, topic: "release", kind: "join", issue_options: ISSUES },
    ]);
    expect(await team.await("planner", 0)).toMatchObject({ waiting_for: ["reviewer"] });

    await team.join("reviewer");
    await team.reply("planner", "accept");
    expect(await asks("reviewer")).toMatchObject([{ kind: "reply", round: 1 }]);
    expect(await asks("planner")).toEqual([]);
  });

  it("gives a seat that was dropped before the start a new key when it joins again", async () => {
    const { team, room } = await newTeam();
    await team.join("planner");
    await app.call(operations.dropSeat, { room: room.name, handle: "planner" });
    expect((await team.join("planner")).seat_key).toBeDefined();
  });

  it("wakes every waiting seat when it is ended, and is announced once", async () => {
    const { team, room } = await newTeam();
    const { coordination_session_id: id } = await team.join("planner");
    const liveIds = async () => (await listLiveSessions(app.hall)).map((live) => live.id);
    expect(await liveIds()).toContain(id);

    const waiting = team.consensus("planner");
    await Promise.all([1, 2].map(() => endLiveSession(app.hall, room, "The room is going.")));
    expect((await waiting).detail).toContain("The room is going.");
    expect(await team.messages("coordination_consensus")).toHaveLength(1);
    expect(await liveIds()).not.toContain(id);
  });
});

describe("other ways to reply", () => {
  it("takes a direct message to the session as a vote, and never chat", async () => {
    const { team } = await newTeam();
    const { session_room } = await team.open();
    const channel = await requireChannel(app.hall, session_room);
    const caller = { door: "rest", signal: app.hall.closing } as const;
    const send = (sender: string, content: string) =>
      replyByMessage(app.hall, channel, { sender, content }, caller);

    for (const chat of ["accept", '"accept"', "null", '{"note": 1}', '{"action": ']) {
      await send("planner", chat);
    }
    const content = '{"action": "accept"}';
    await app.call(postMessage, { room: session_room, sender_handle: "planner", content });
    await expect(send("planner", '{"action": "yes"}')).rejects.toMatchObject({ status: 422 });
    expect((await team.status()).pending_replies).toEqual(["planner", "reviewer"]);

    await send("planner", '{"offer": {"budget": "high", "day": "friday"}}');
    await send("reviewer", '{"action": "reject"}');
    expect((await team.tick()).current_offer).toEqual({ budget: "high", day: "friday" });
  });

  it("is refused with the current tick when a field is bad, and is not cast", async () => {
    const { team, room } = await newTeam();
    await team.open();
    const reply = {
      room: room.name,
      handle: "planner",
      action: "accept",
      confidence: 1.1,
    } as const;

    await expect(app.call(operations.replyToTick, reply)).rejects.toMatchObject({
      status: 422,
      fields: { fields: ["confidence"], tick: { round: 1, participant_id: "planner" } },
    });
    expect((await team.status()).pending_replies).toContain("planner");
  });

  it("takes an exchange envelope as a reply to the tick that it cites", async () => {
    const { team } = await newTeam();
    await team.open();
    const [tick] = await team.messages("coordination_tick");
    const { id, episode } = JSON.parse(tick!.content).l9.header.message;
    const send = (action: string) =>
      app.call(operations.postEnvelope, {
        header: {
          protocol: "SSTP",
          kind: "exchange",
          participants: { actors: [{ id: "planner", role: "sender" }] },
          message: { parents: [id], episode },
        },
        payload: { data: { action, confidence: 0.7 } },
      });

    expect((await send("reject")).header.message.parents).toEqual([id]);
    await team.reply("reviewer", "reject");
    await expect(send("accept")).rejects.toMatchObject({ body: { code: "stale_round" } });
  });
});

describe("what the room knows", () => {
  it("answers a knowledge envelope", async () => {
    const { team, room } = await newTeam();
    await team.open({ topic: "release train" });
    const { decision_key } = await team.agree({ day: "friday" });
    const answer = await app.call(operations.postEnvelope, {
      header: {
        protocol: "SSTP",
        kind: "knowledge",
        message: { id: "q1", episode: `urn:ioc:mycelium:episode:${room.name}` },
      },
      payload: { data: { intent: "release train" } },
    });
    expect(answer.header.message.parents).toEqual(["q1"]);
    expect(answer.payload.data.results).toContainEqual(
      expect.objectContaining({ key: decision_key }),
    );
  });

  it("gives a team prior to the same topic, by name or by meaning, and to no other", async () => {
    const { team, room } = await newTeam();
    const priorFor = async (topic: string) => {
      await team.open({ topic });
      const { team_prior } = await team.tick();
      await endLiveSession(app.hall, room, "Only looking.");
      return team_prior;
    };
    for (const confidence of [0.9, 0.7]) {
      await team.open({ topic: "Which database should we use?" });
      await team.agree({ day: "friday" }, { confidence });
    }
    await expect.poll(() => app.hall.embeddings.embed("ready"), { timeout: 50_000 }).toBeDefined();

    const prior = { confidence: 0.8, provenance_weight: 1, episode_count: 2 };
    expect(await priorFor("which database should we USE")).toMatchObject(prior);
    expect(await priorFor("Choosing our database")).toMatchObject(prior);
    expect(await priorFor("Which logo should we use?")).toBeUndefined();
  });

  it("does not write a prior over a note of the same name", async () => {
    const { team, file, read } = await newTeam();
    await mkdir(file("l9/rule_update"), { recursive: true });
    await writeFile(file("l9/rule_update/release.md"), "My own note.\n");
    await team.open({ topic: "release" });
    expect((await team.agree({ day: "friday" }, { confidence: 1 })).warnings).toHaveLength(1);
    expect(await read("l9/rule_update/release.md")).toBe("My own note.\n");
  });
});
