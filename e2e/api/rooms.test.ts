import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { useServer } from "../support/use-server";

const server = useServer();
const folderOf = (room: string) => path.join(server.dataDir, "rooms", room);
const create = (name: string) => server.request("POST", "/api/rooms", { name });

describe("creating a room", () => {
  test("makes its folder with the standard namespaces", async () => {
    const body = { name: "design", description: "API design" };
    const created = await server.request("POST", "/api/rooms", body);

    expect(created).toMatchObject({ status: 201, body });
    expect((await server.request("GET", "/api/rooms/design")).body).toEqual(created.body);
    expect((await server.request("GET", "/api/rooms")).body).toContainEqual(created.body);
    expect((await readdir(folderOf("design"))).sort()).toEqual(
      "context decisions failed log plan procedures status work".split(" "),
    );
  });

  test.each(["計画", "हिन्दी", "v1.2_beta-3", "x".repeat(100)])(
    "takes the name %s",
    async (name) => {
      await create(name);

      const { body } = await server.request("GET", `/api/rooms/${encodeURIComponent(name)}`);
      expect(body.name).toBe(name);
    },
  );

  test.each(["", ".git", "..", "a/b", "a b", "a:session:1", "x".repeat(101), "計".repeat(100)])(
    "refuses the name %j",
    async (name) => {
      expect(await create(name)).toMatchObject({
        status: 422,
        body: { fields: expect.any(Array) },
      });
    },
  );

  test("refuses a name that differs only in case or Unicode form, and names the room", async () => {
    await create("café");

    for (const twin of ["café", "CAFÉ", "café".normalize("NFD")]) {
      expect(await create(twin)).toMatchObject({ status: 409, body: { existing: "café" } });
    }
  });

  test("has one winner when eight ask at once", async () => {
    const answers = await Promise.all(Array.from({ length: 8 }, () => create("contested")));

    expect(answers.map(({ status }) => status).sort()).toEqual([201, ...Array(7).fill(409)]);
  });
});

test("a folder made by hand is a room", async () => {
  await mkdir(folderOf("by-hand"));

  expect((await server.request("GET", "/api/rooms/by-hand")).status).toBe(200);
  expect((await create("by-hand")).status).toBe(409);
});

test("a room whose folder goes away and comes back still has its messages", async () => {
  const room = await server.newRoom();
  const messages = `/api/rooms/${room}/messages`;
  await server.request("POST", messages, { sender_handle: "planner", content: "Still here" });

  await rename(folderOf(room), path.join(server.dataDir, "away"));
  expect((await server.request("GET", messages)).status).toBe(404);
  await rename(path.join(server.dataDir, "away"), folderOf(room));

  expect((await server.request("GET", messages)).body.total).toBe(1);
});

test("deleting a room moves its files to the trash and frees its name", async () => {
  const room = await server.newRoom();
  await writeFile(path.join(folderOf(room), "note.md"), "Keep me");
  const message = { sender_handle: "planner", content: "Old talk" };
  await server.request("POST", `/api/rooms/${room}/messages`, message);

  expect((await server.request("DELETE", `/api/rooms/${room}`)).status).toBe(204);

  const trash = path.join(server.dataDir, "hall", "trash");
  const [moment] = await readdir(trash);
  expect(await readFile(path.join(trash, moment, room, "note.md"), "utf8")).toBe("Keep me");
  expect(existsSync(folderOf(room))).toBe(false);
  expect((await server.request("DELETE", `/api/rooms/${room}`)).status).toBe(404);

  await create(room);
  expect((await server.request("GET", `/api/rooms/${room}/messages`)).body.total).toBe(0);
});
