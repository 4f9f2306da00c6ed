import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { link, rm, truncate, writeFile } from "node:fs/promises";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { inspect } from "@/bench/faults/inspect";
import { readSeal, seal } from "@/bench/faults/sealed-text";
import { Trial } from "@/bench/faults/trial";
import { ROOM } from "@/bench/faults/writers";
import { streamHall } from "@/lib/host/contract";
import { browseMemories, writeMemories } from "@/lib/modules/memory/contract";
import { listPresences } from "@/lib/modules/presence/contract";
import { getRoom } from "@/lib/modules/rooms/contract";
import { awaitNegotiation } from "@/lib/modules/sessions/contract";
import { makeDataFolder } from "@/lib/testing/data-folder";

let trial: Trial;
beforeAll(async () => void (trial = await Trial.start(await makeDataFolder(), 1)));
afterAll(() => trial.stop().finally(() => trial.folder.remove()));

const inRooms = (...parts: string[]) => path.join(trial.folder.dir, "rooms", ...parts);

test("kills under mixed writes lose nothing, and what a write left behind is cleared", async () => {
  await writeFile(inRooms(ROOM, "log", ".mycelium-0123456789abcdef.tmp"), "half a no");

  expect(await trial.playRound()).toEqual([]);
  expect(await trial.playRound()).toEqual([]);
  expect(trial.ledger.cutShort).toBeGreaterThan(0);
});

test("SIGTERM ends streams and long polls in good order, exits 0 and loses nothing", async () => {
  const { client } = trial;
  const notes = 400;
  const stream = (await client.open(streamHall, {})).text();
  const waiting = client.call(awaitNegotiation, { room: ROOM, handle: "idle", timeout_s: 3600 });
  await expect
    .poll(async () => JSON.stringify(await client.call(listPresences, {})))
    .toContain("idle");

  const faults = await trial.playRound("SIGTERM", async () => {
    mkdirSync(inRooms("large"));
    for (let at = 0; at < notes; at++) writeFileSync(inRooms("large", `${at}.md`), `Note ${at}\n`);
    // It answers once the room is known, and so is being indexed.
    await client.call(getRoom, { room: "large" });
  });

  expect(faults).toEqual([]);
  // Both would reject if their connections had been cut at the end of the server's patience.
  expect(await stream).toContain("memory_changed");
  expect((await waiting).type).toBe("waiting");
  await expect
    .poll(async () => (await trial.client.call(browseMemories, { room: "large" })).total)
    .toBe(notes);
});

describe("the inspection finds", () => {
  const kindsFound = async () =>
    (await inspect(trial.client, trial.folder.dir, trial.ledger, 0)).map(({ kind }) => kind);

  async function writeNote(key: string) {
    const value = seal("A whole note.");
    const items = [{ key, value, created_by: "tester" }];
    await trial.ledger.write("memories", { [`memory: ${key}`]: readSeal(value) }, () =>
      trial.client.call(writeMemories, { room: ROOM, items }),
    );
    return inRooms(ROOM, `${key}.md`);
  }

  test("a write that was acknowledged and is not there", async () => {
    await trial.ledger.write("messages", { "message: never sent": "posted" }, async () => {});

    expect(await kindsFound()).toContain("missing writes");
  });

  test("half of a batch that got no answer", async () => {
    const whole = readSeal(seal("A whole note."));
    const batch = { "memory: notes/first": whole, "memory: notes/second": whole };
    await trial.ledger.write("batches", batch, () => Promise.reject()).catch(() => {});
    const items = [{ key: "notes/first", value: seal("A whole note."), created_by: "tester" }];
    await trial.client.call(writeMemories, { room: ROOM, items });

    expect(await kindsFound()).toContain("missing writes");
  });

  test("a torn file, and a temporary one", async () => {
    const file = await writeNote("notes/torn");
    await truncate(file, readFileSync(file, "utf8").indexOf("note.\n") + "note.\n".length);
    await writeFile(`${file}.1234567`, "");

    expect(await kindsFound()).toEqual(expect.arrayContaining(["torn files", "temporary files"]));
    await Promise.all([rm(file), rm(`${file}.1234567`)]);
  });

  test("an index that is behind the disk", async () => {
    // The watcher does not hear of an edit that is made through a link outside the room.
    const outside = path.join(trial.folder.dir, "outside.md");
    await link(await writeNote("context/stale"), outside);
    await expect.poll(async () => (await kindsFound()).includes("stale index rows")).toBe(false);

    await expect
      .poll(() => (appendFileSync(outside, "More.\n"), kindsFound()))
      .toContain("stale index rows");
  });
});
