import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { expect, test } from "vitest";
import { getMemory } from "@/lib/modules/memory/contract";
import {
  addTask,
  claimNextTask,
  claimTask,
  getPlan,
  toggleTask,
} from "@/lib/modules/plan/contract";
import { useSharedHall } from "@/lib/testing/use-hall";
import { attachToOptions } from "./operations";
import { Team } from "./testing/team";
import { awaitAsText } from "./views/await-as-text";

const app = useSharedHall();

const issues = { db: ["postgres", "sqlite"], deploy: ["daily", "weekly"] };
const position = { db: "postgres", deploy: "weekly" };
const seats = { api: { position }, ops: { position } };
const on = (issue: string, option: string) => (text: string) => ({ issue, option, text });
const [postgres, sqlite, weekly] = [
  on("db", "postgres"),
  on("db", "sqlite"),
  on("deploy", "weekly"),
];

async function open(spawn = {}, joins: Parameters<Team["open"]>[1] = seats) {
  const { name: room, dir } = await app.newRoom();
  await app.call(addTask, { room, text: "T1 Order the server @ops" });
  const team = new Team(app, room);
  await team.open({ issues, ...spawn }, joins);
  const attach = (handle: string, input: object) =>
    app.call(attachToOptions, { room, handle, ...input });
  const read = async (key: string) => (await app.call(getMemory, { room, key })).content_text;
  const acceptAll = async () => {
    for (const handle of Object.keys(joins)) await team.reply(handle, "accept");
  };
  return { room, dir, team, attach, read, acceptAll };
}

test("ticks and the decision note give descriptions and positions whole", async () => {
  const [terms, intent] = [`${"term ".repeat(700)}END`, `${"reason ".repeat(1000)}END`];
  const { team, read, acceptAll } = await open(
    { descriptions: { DB: { Postgres: terms } } },
    {
      api: { position, intent },
      ops: { position, descriptions: { db: { postgres: "Version 17", sqlite: "One file" } } },
    },
  );

  expect((await team.tick()).descriptions).toEqual({
    db: { postgres: `${terms} (ops adds: Version 17)`, sqlite: "One file" },
  });
  await acceptAll();
  const note = await read((await team.consensus()).decision_key!);
  for (const text of [terms, intent, "**db=sqlite** (turned down): One file"]) {
    expect(note).toContain(text);
  }
});

test("on an open agenda, describing an option proposes it", async () => {
  const descriptions = { helper: { shared: "One parse() for both" } };
  const { team } = await open({ issues: null }, { api: { descriptions }, ops: {} });

  expect(await team.tick()).toMatchObject({ current_offer: { helper: "shared" }, descriptions });
});

test("nobody is held to a task that came after their tick", async () => {
  const { team, attach, acceptAll } = await open();
  await team.reply("ops", "accept");

  const attached = await attach("api", { tasks: [postgres("Run the backups @OPS")] });
  expect([attached.from_round, (await team.tick("api")).tasks]).toEqual([2, undefined]);
  await team.reply("api", "accept");

  expect(await team.tick("ops")).toMatchObject({
    round: 2,
    prior_round_outcome: "amended",
    current_offer: position,
    tasks: [{ text: "Run the backups", owner: "ops" }],
  });
  await attach("ops", { tasks: [postgres("Run the backups @ops"), sqlite("Copy the file")] });
  await acceptAll();
  expect(await team.consensus()).toMatchObject({ reason: "agreed", round: 2 });
});

test("tasks that come with a reply are kept only if the reply is", async () => {
  const { team } = await open();
  const tasks = [postgres("Run the backups")];
  await team.reply("ops", "accept");

  await expect(
    team.reply("api", "accept", { round: 0, tasks: [postgres("Stale")] }),
  ).rejects.toMatchObject({ fields: { code: "stale_round" } });
  await team.reply("api", "accept", { tasks });

  expect(await team.tick("ops")).toMatchObject({ round: 2, tasks });
});

test.each([
  [{ no_work: ["db", "deploy"], tasks: [sqlite("Copy the file")] }, "It adds no tasks."],
  [{ no_work: ["db"] }, "The tasks are in"],
  [{ no_work: ["db", "deploy"], tasks: [postgres("Set it up")] }, "The tasks are in"],
])("an outcome sends the seats to the plan only if there is work: %j", async (spawn, said) => {
  const { team, acceptAll } = await open(spawn);
  await acceptAll();
  expect(awaitAsText(await team.await("api"))).toContain(said);
});

test("the chosen options' tasks are handed out in order, and their line ticks itself", async () => {
  const tasks = [
    postgres("Write the migration @api"),
    { ...postgres("Run it"), owner: "api", after: ["write the", "T1", "Cron"] },
    sqlite("Copy the file"),
    on("deploy", "daily")("Cron a deploy"),
  ];
  const { room, dir, acceptAll } = await open({ tasks, no_work: ["deploy"] });
  await acceptAll();
  const states = async () => {
    const plan = await app.call(getPlan, { room });
    return Object.fromEntries(plan.tasks.map(({ title, state }) => [title, state]));
  };
  const finishNext = async (handle: string) => {
    const task = await app.call(claimNextTask, { room, handle });
    if (task) await app.call(toggleTask, { room, id: task.uid, done: true }, { handle });
    return task?.title;
  };

  expect(await states()).toEqual({
    "T1 Order the server": "ready",
    "db: postgres": "waiting",
    "Write the migration": "ready",
    "Run it": "waiting",
    "deploy: weekly": "done",
  });
  const line = (await app.call(getPlan, { room })).tasks[1];
  await expect(app.call(claimTask, { room, id: line.uid, handle: "api" })).rejects.toMatchObject({
    fields: { code: "task_milestone" },
  });
  const turns = [];
  for (const handle of ["api", "api", "ops", "ops", "api"]) turns.push(await finishNext(handle));
  expect(turns).toEqual([
    "Write the migration",
    undefined,
    "T1 Order the server",
    undefined,
    "Run it",
  ]);
  expect((await states())["db: postgres"]).toBe("done");

  const file = path.join(dir, "plan", "tasks.md");
  for (const [from, to, state] of [
    ["[x] Run it", "[ ] Run it", "waiting"],
    ["[ ] Run it", "[x] Run it", "done"],
  ]) {
    await writeFile(file, (await readFile(file, "utf8")).replace(from, to));
    await expect.poll(async () => (await states())["db: postgres"]).toBe(state);
  }
});

test("what cannot be attached is refused with its cause, and changes nothing", async () => {
  const tasks = [postgres("Write the schema"), postgres("Write the seeds"), sqlite("Copy it")];
  const { team, attach } = await open({ tasks, n_steps: 2 });
  const refuses = (code: string, input: object, handle = "api") =>
    expect(attach(handle, input)).rejects.toMatchObject({ fields: { code } });

  await refuses("unknown_option", { tasks: [on("db", "postgress")("Migrate")] });
  await refuses("unknown_issue", { no_work: ["cache"] });
  await refuses("ambiguous_task", { tasks: [weekly("Ship (after write the)")] });
  await refuses("unknown_task", { tasks: [postgres("Ship (after Copy it)")] });
  await refuses("task_cycle", { tasks: [postgres("A (after B)"), weekly("B (after A)")] });
  await refuses("not_seated", { tasks: [postgres("Migrate")] }, "passer-by");
  for (const handle of ["api", "ops"]) await team.reply(handle, "reject");
  await refuses("last_round", { tasks: [postgres("Migrate")] });

  expect((await team.tick()).tasks).toMatchObject(tasks);
});
