import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { getMemory, writeMemories } from "@/lib/modules/memory/contract";
import { getPlan } from "@/lib/modules/plan/contract";
import { Shell } from "../support/cli";
import { useServer } from "../support/use-server";

const server = useServer();

const write = (room, notes) =>
  server.call(writeMemories, {
    room,
    items: Object.entries(notes).map(([key, value]) => ({ key, value, created_by: "ada" })),
  });
const read = async (room, key) => (await server.call(getMemory, { room, key })).content_text;
const tasksOf = async (room) =>
  (await server.call(getPlan, { room })).tasks.map(({ uid, title, after }) => ({
    uid,
    title,
    after,
  }));

test("a room goes with its repository to a clone, and both sides' changes come together", async () => {
  const shell = new Shell(server.url);
  const { main: first } = shell.makeProject();
  const second = path.join(shell.home, "clone");
  const commit = (cwd) => [shell.git(cwd, "add", "."), shell.git(cwd, "commit", "-m", "Share")];
  const room = await server.newRoom();
  const inFirst = (words) => shell.json(`mycelium ${words} -r ${room} --json`, { cwd: first });
  const inSecond = (words) => shell.json(`mycelium ${words} --json`, { cwd: second });
  await write(room, {
    "decisions/db": "We use Postgres on Mondays.",
    "context/clash": "Deploy daily.",
    "context/old": "Soon gone.",
    "log/today": "Private.",
    "plan/tasks": "- [ ] T1 Migrate\n- [ ] Load-test (after T1)",
  });

  expect(await inFirst("room export")).toMatchObject({ total: 4 });
  expect(fs.existsSync(path.join(first, ".mycelium/log"))).toBe(false);
  commit(first);
  shell.git(shell.home, "clone", first, second);
  // A teammate's Hall would not know the first room. This one does, so the clone is given another.
  const theirs = await server.newRoom();
  await shell.ok(`mycelium connect claude-code -r ${theirs}`, { cwd: second });
  expect(await tasksOf(theirs)).toEqual(await tasksOf(room));
  expect(await inSecond("room export")).toMatchObject({ written: [], removed: [] });

  await write(room, {
    "decisions/db": "We use SQLite on Mondays.",
    "context/clash": "Deploy weekly.",
  });
  await write(theirs, {
    "decisions/db": "We use Postgres on Fridays.",
    "context/clash": "Deploy never.",
  });
  await inSecond("memory mv context/old context/new");
  await inSecond("room export");
  shell.git(second, "commit", "-am", "Change");
  commit(second);
  shell.git(first, "pull", "--ff-only", second);

  expect((await inFirst("room export")).unmerged).toHaveLength(4);
  expect(await inFirst("room import")).toMatchObject({
    added: ["context/new"],
    merged: ["decisions/db"],
    conflicts: ["context/clash"],
    deleted: ["context/old"],
  });
  expect(await read(room, "decisions/db")).toBe("We use SQLite on Fridays.");
  expect(await read(room, "context/clash")).toMatch(/<<<<<<<.*weekly.*never.*>>>>>>>/s);

  // An old checkout has nothing to add, and takes nothing away.
  shell.git(first, "checkout", "-f", "HEAD~2");
  expect(await inFirst("room import")).toMatchObject({
    updated: [],
    merged: [],
    conflicts: [],
    deleted: [],
  });
});

test("history, and a search of several rooms, at the command line", async () => {
  const [room, other] = [await server.newRoom(), await server.newRoom()];
  const shell = new Shell(server.url, { MYCELIUM_ROOM: room });
  await write(room, { "context/pay": "Payments use Stripe." });
  await write(other, { "context/fur": "Zebras have a stripe or two." });

  expect((await shell.run("mycelium memory set context/pay asdf -H bo")).stderr).toContain(
    "which you had not read",
  );
  expect(await shell.ok("mycelium memory history context/pay")).toMatch(/^v2 +bo.*\nv1 +ada/);
  expect(await shell.ok("mycelium memory diff context/pay")).toContain(
    "-Payments use Stripe.\n+asdf",
  );
  await shell.ok("mycelium memory restore context/pay --version 1");
  expect(await shell.ok("mycelium memory get context/pay --version 2")).toBe("asdf\n");

  const found = await shell.ok(`mycelium memory search stripe -r ${room} -r ${other}`);
  expect(found).toContain(`${room}: context/pay`);
  expect(found).toContain(`${other}: context/fur`);
});
