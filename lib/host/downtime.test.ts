import { describe, expect, it, vi } from "vitest";
import { addTask, claimNextTask, getPlan } from "@/lib/modules/plan/contract";
import { Team } from "@/lib/modules/sessions/testing/team";
import { POSTGRES_URL } from "@/lib/testing/data-folder";
import { TestHall, useHall } from "@/lib/testing/use-hall";
import { sweep } from "./sweeper";

const HOUR_MS = 3_600_000;

vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
const app = useHall();

/** What a process sees of a sleep: the wall clock has jumped, and no timer has run. */
function skip(ms: number) {
  vi.setSystemTime(Date.now() + ms);
}

async function newTeam() {
  return new Team(app, (await app.newRoom()).name);
}

const secondsLeft = (deadline: string | null) => (Date.parse(deadline!) - Date.now()) / 1000;

describe.each([
  ["asleep", async () => skip(HOUR_MS)],
  ["stopped", () => app.restart(() => skip(HOUR_MS))],
])("an hour with the Hall %s", (_, beDown) => {
  it("costs nobody a claim, and revives none that had lapsed", async () => {
    const { name: room } = await app.newRoom();
    for (const text of ["Kept", "Lapsed"]) await app.call(addTask, { room, text });
    await app.call(claimNextTask, { room, handle: "holder", ttl_seconds: 600 });
    await app.call(claimNextTask, { room, handle: "absent", ttl_seconds: 600 });
    // Longer ago than the last stored beat.
    const expiresAt = new Date(Date.now() - 60_000);
    await app.hall.db.prisma.claim.updateMany({ where: { handle: "absent" }, data: { expiresAt } });

    await beDown();

    expect(await app.call(claimNextTask, { room, handle: "rival" })).toMatchObject({
      text: "Lapsed",
    });
    await sweep(app.hall);
    const [kept] = (await app.call(getPlan, { room })).tasks;
    expect(kept!.claimed_by).toBe("holder");
    expect(secondsLeft(kept!.claim_expires_at)).toBeLessThanOrEqual(600);
  });

  it("costs no round its answers, and no window its seats", async () => {
    const [answering, joining] = [await newTeam(), await newTeam()];
    await answering.open();
    await answering.reply("planner", "accept");
    await joining.open({ join_window_s: 60, expect: [] }, { planner: {} });

    await beDown();
    await sweep(app.hall);

    const left = secondsLeft((await answering.tick("reviewer")).deadline);
    expect(left).toBeGreaterThan(270);
    expect(left).toBeLessThan(310);
    await answering.reply("reviewer", "accept");
    expect(await answering.consensus()).toMatchObject({ reason: "agreed" });
    expect(await answering.status()).toMatchObject({ round: 1 });

    await joining.join("reviewer");
    expect(await joining.status()).toMatchObject({ participants: ["planner", "reviewer"] });
  });
});

describe.runIf(POSTGRES_URL)("two servers on one PostgreSQL", () => {
  it("give the time back once", async () => {
    const other = new TestHall({});
    other.folder = app.folder;
    await other.open();
    const team = await newTeam();
    await team.open();

    skip(HOUR_MS);
    await Promise.all([app, other].map(({ hall }) => hall.downtime.settle()));

    const left = secondsLeft((await team.tick()).deadline);
    await other.hall.close();
    expect(left).toBeGreaterThan(270);
    expect(left).toBeLessThan(310);
  });
});
