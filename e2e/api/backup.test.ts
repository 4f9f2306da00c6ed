import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { listMemories, writeMemories } from "@/lib/modules/memory/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { LIMITS } from "@/lib/platform/config/limits";
import { Shell } from "../support/cli";
import { openStream } from "../support/open-stream";
import { useServer } from "../support/use-server";

const server = useServer();

test("a Hall larger than a request is saved while agents write, and put back while it runs", async () => {
  const room = await server.newRoom();
  const shell = new Shell(server.url);
  const large = path.join(server.dataDir, "rooms", room, "large.bin");
  const bytes = randomBytes(LIMITS.requestBytes + 1024);
  writeFileSync(large, bytes);
  const post = (content: string) => server.call(postMessage, { room, sender_handle: "a", content });

  let isSaving = true;
  const write = async (value: string) => {
    const items = ["a", "b", "c"].map((key) => ({ key, value, created_by: "writer" }));
    await server.call(writeMemories, { room, items });
  };
  await write("0");
  const writer = (async () => {
    for (let round = 1; isSaving; round++) await write(String(round));
  })();
  const saved = await shell.json("mycelium backup hall.tar.gz --json");
  isSaving = false;
  await writer;

  expect(statSync(saved.file).mode & 0o777).toBe(0o600);
  expect((await shell.run("mycelium backup hall.tar.gz")).stderr).toContain("exists");
  const before = await openStream(server, `/api/rooms/${room}/messages/stream`);
  await post("Lost with the restore");
  await expect.poll(before.contents).toEqual(["Lost with the restore"]);
  writeFileSync(large, "changed");

  expect((await shell.run("mycelium restore hall.tar.gz")).stderr).toContain("add --force");
  shell.write("cut.tar.gz", readFileSync(saved.file).subarray(0, -100));
  expect((await shell.run("mycelium restore cut.tar.gz --force")).stderr).toContain("cut short");
  shell.write("noise.tar.gz", bytes);
  expect((await shell.run("mycelium restore noise.tar.gz -f")).stderr).toContain("no backup");
  expect(readFileSync(large, "utf8")).toBe("changed");

  const { kept_in } = await shell.json("mycelium restore hall.tar.gz --force --json");

  await before.ended;
  expect(readFileSync(large).equals(bytes)).toBe(true);
  expect(readdirSync(kept_in).toSorted()).toEqual(["backup.tar.gz", "rooms"]);
  const { body } = await server.request("GET", `/api/rooms/${room}/messages`);
  expect(body.messages).toEqual([]);
  const memories = await server.call(listMemories, { room });
  const revisions = memories.map(({ value, version }) => [Number(value.text) + 1, version]);
  expect(revisions).toEqual(Array(3).fill([revisions[0][0], revisions[0][0]]));

  // A reader's cursor is from after the backup, and still misses nothing that follows.
  await post("After the restore");
  const cursor = before.events.at(-1)!.id;
  const after = await openStream(server, `/api/rooms/${room}/messages/stream`, cursor);
  await expect.poll(after.contents).toEqual(["After the restore"]);
});

test("with no server, the command line restores into a data folder whose database is damaged", async () => {
  const shell = new Shell(server.url);
  await shell.ok("mycelium backup hall.tar.gz");
  shell.write("data/hall/db/PG_VERSION", "nonsense");
  const env = { MYCELIUM_API_URL: undefined };

  expect((await shell.run("mycelium restore hall.tar.gz", { env })).stderr).toContain("not open");
  const { kept_in } = await shell.json("mycelium restore hall.tar.gz --force --json", { env });

  expect(readFileSync(path.join(kept_in, "db", "PG_VERSION"), "utf8")).toBe("nonsense");
  expect(readdirSync(path.join(shell.home, "data", "rooms"))).toEqual(["room-1"]);
});
