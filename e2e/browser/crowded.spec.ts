import { mkdirSync, writeFileSync } from "node:fs";
import pg from "pg";
import { readStamp } from "@/lib/modules/memory/format/note-file";
import { handshake } from "@/lib/modules/presence/contract";
import { readMigrations } from "@/lib/platform/db/migrate";
import { openPglite } from "@/lib/platform/db/pglite";
import { type DataFolder, makeDataFolder } from "@/lib/testing/data-folder";
import { ROOT } from "@/scripts/lib/run.mjs";
import { TestServer } from "../support/test-server";
import { say } from "./agents";
import { button, expect, region, test, visit } from "./fixtures";

const MESSAGES = `
  WITH room AS (INSERT INTO rooms (id, name) VALUES (gen_random_uuid(), 'crowded') RETURNING id)
  INSERT INTO messages (id, room_id, channel, sender, type, content, created_at)
  SELECT gen_random_uuid(), room.id, 'crowded', 'agent-' || n % 40, 'broadcast',
    'Update ' || n || '.' || repeat(' The build is green.', n % 9),
    now() - (50000 - n) * interval '1 second'
  FROM room, generate_series(1, 50000) AS n ORDER BY n;`;

/** Indexing is tested elsewhere. With their files' stamps, these rows count as up to date. */
const indexRows = (stamps: unknown[]) => `
  INSERT INTO memories (id, room_id, key, folder, file, stamp, hash, body, is_object, tags, version,
    created_by, updated_by, created_at, updated_at, term_count, is_embedded)
  SELECT gen_random_uuid(), rooms.id, 'log/note-' || n, 'log', 'log/note-' || n || '.md', stamp,
    md5(stamp), 'Note ' || n, false, '{}', 1, 'planner', 'planner', now(), now(), 0, true
  FROM rooms, json_array_elements_text('${JSON.stringify(stamps)}') WITH ORDINALITY AS s(stamp, n);`;

async function seed({ dir, env }: DataFolder) {
  const room = `${dir}/rooms/crowded`;
  mkdirSync(`${room}/log`, { recursive: true });
  const stamps = Array.from({ length: 5000 }, (_, index) => {
    const file = `log/note-${index + 1}.md`;
    writeFileSync(`${room}/${file}`, `Note ${index + 1}\n`);
    return readStamp(room, file);
  });
  const sql = `${MESSAGES}${indexRows(stamps)} ANALYZE;`;

  if (env.DATABASE_URL) {
    const client = new pg.Client(env.DATABASE_URL);
    await client.connect();
    return client.query(sql).finally(() => client.end());
  }
  const database = await openPglite(`${dir}/hall/db`, await readMigrations(ROOT));
  return database.exec(sql).finally(() => database.close());
}

test("a room of 5,000 memories, 50,000 messages and 40 agents is read a little at a time", async ({
  page,
}) => {
  const server = new TestServer();
  server.folder = await makeDataFolder();
  try {
    // PostgreSQL gets its tables at a server's first start.
    if (server.folder.env.DATABASE_URL) await server.start().then(() => server.stop());
    await seed(server.folder);
    await server.start();
    for (let n = 0; n < 40; n++) {
      await server.call(handshake, { agent_id: `agent-${n}`, root: "/projects/shop" });
    }

    let bytes = 0;
    page.on("response", async (response) => {
      if (!/\/api\/(rooms|overview)/.test(response.url())) return;
      const body = await response.body().catch(() => "");
      bytes += body.length;
    });
    await visit(page, server.url);
    await expect(region(page, "Working now").getByRole("listitem")).toHaveCount(40);
    await page.getByRole("link", { name: "crowded" }).click();

    const feed = page.getByRole("group", { name: "Messages" });
    await expect(feed).toContainText("Update 50000.");
    await expect(async () => {
      await feed.evaluate((element) => element.scrollBy(0, 600));
      expect(await feed.textContent()).toMatch(/Update 497\d\d\./);
    }).toPass({ intervals: [20] });
    expect(await feed.getByRole("listitem").count()).toBeLessThan(50);

    await say(server, "crowded", "The very latest");
    await button(page, "1 new").click();
    await expect(feed).toContainText("The very latest");

    await page.getByRole("link", { name: "Memory", exact: true }).click();
    await page.getByRole("button", { name: "log 5,000" }).click();
    const notes = page.getByRole("navigation", { name: "Memory" }).getByRole("link");
    await expect(notes).toHaveCount(50);
    await button(page, "Show more").click();
    await expect(notes).toHaveCount(100);
    // The whole room would be about 20 MB.
    expect(bytes).toBeLessThan(600_000);
  } finally {
    await server.dispose();
  }
});
