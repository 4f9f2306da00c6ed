import { describe, expect, it } from "vitest";
import { listMemories } from "@/lib/modules/memory/contract";
import { type Room, roomChannel } from "@/lib/modules/rooms";
import { POSTGRES_URL } from "@/lib/testing/data-folder";
import { TestHall, useHall } from "@/lib/testing/use-hall";
import type { SessionEvent } from "./machine/events";
import { writeRecords } from "./records/write-records";
import { applyEvent, withSessions } from "./store/change-session";
import { requireLatest } from "./store/find-session";
import { Team } from "./testing/team";

const app = useHall();

async function newTeam() {
  const room = await app.newRoom();
  return { room, team: new Team(app, room.name) };
}

/** Commits an event and stops there, as a server does that is killed just afterwards. */
function commitOnly(room: Room, event: SessionEvent) {
  return withSessions(app.hall, room, async (tx) =>
    applyEvent(tx, await requireLatest(tx.db, roomChannel(room)), event),
  );
}

function lastReply(action: "accept" | "reject"): SessionEvent {
  return { type: "reply", handle: "reviewer", reply: { action, confidence: 0.8 } };
}

async function expectRecordedOnce(team: Team) {
  expect(await team.consensus()).toMatchObject({ reason: "agreed", cfn_persisted: true });
  expect(await team.messages("coordination_consensus")).toHaveLength(1);
  const memories = await app.call(listMemories, { room: team.room });
  expect(memories.map(({ version }) => version)).toEqual([1, 1, 1, 1]);
}

it("takes every session up where it stopped, and writes each outcome once", async () => {
  const [midRound, unmediated, unrecorded, unannounced] = [
    await newTeam(),
    await newTeam(),
    await newTeam(),
    await newTeam(),
  ];
  for (const { team } of [midRound, unmediated, unrecorded, unannounced]) {
    await team.open();
    await team.reply("planner", "accept", { confidence: 0.9 });
  }
  const tick = await midRound.team.tick("reviewer");
  await writeRecords(app.hall, await commitOnly(unannounced.room, lastReply("accept")));
  await commitOnly(unrecorded.room, lastReply("accept"));
  await commitOnly(unmediated.room, lastReply("reject"));

  await app.restart();

  // A slow restart moves the deadline on.
  expect(await midRound.team.tick("reviewer")).toEqual({ ...tick, deadline: expect.any(String) });
  expect(await unmediated.team.tick()).toMatchObject({ round: 2, your_last_action: "accept" });
  await expectRecordedOnce(unrecorded.team);
  await expectRecordedOnce(unannounced.team);
});

it("closes the window and ends silent rounds by the clock, with nobody calling", async () => {
  const settings = { ...app.hall.settings };
  const quick = { join_window_s: 3600, round_timeout_s: 0.2 };
  Object.assign(app.hall.settings, {
    ...settings,
    negotiation: { ...settings.negotiation, ...quick },
  });
  const [silent, alone] = [await newTeam(), await newTeam()];
  await silent.team.open();
  await alone.team.open({ join_window_s: 0.2, expect: [] }, { planner: {} });
  Object.assign(app.hall.settings, settings);

  expect((await alone.team.consensus()).reason).toBe("not_enough_agents");
  await expect
    .poll(silent.team.status.bind(silent.team), { timeout: 30_000 })
    .toMatchObject({ state: "failed", round: 2, outcome: { reason: "silent" } });
});

describe.runIf(POSTGRES_URL)("two servers on one PostgreSQL", () => {
  it("wake each other's seats, and share the work of an outcome without doubling it", async () => {
    const other = new TestHall({});
    other.folder = app.folder;
    await other.open();
    try {
      const { room, team } = await newTeam();
      const elsewhere = new Team(other, room.name);
      const woken = elsewhere.tick("reviewer");
      await team.open();
      expect((await woken).round).toBe(1);

      await Promise.all([team.reply("planner", "reject"), elsewhere.reply("reviewer", "reject")]);
      expect(await team.messages("coordination_tick")).toHaveLength(4);

      await team.reply("planner", "accept", { confidence: 0.9 });
      const { id } = await commitOnly(room, lastReply("accept"));
      await Promise.all([app, other].map(({ hall }) => hall.sessions.advance(id)));
      await expectRecordedOnce(team);
      expect(other.faults).toEqual([]);
    } finally {
      await other.hall.close();
    }
  });
});
