import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { CART } from "@/lib/git/testing/test-repository";
import { peekInbox } from "@/lib/modules/inbox/contract";
import { addTask, getTask } from "@/lib/modules/plan/contract";
import { listPresences, listProjects, reportEdits } from "@/lib/modules/presence/contract";
import { enterRoom } from "../support/cli";
import { connectOverStdio } from "../support/mcp";
import { useServer } from "../support/use-server";

const server = useServer();

/** A project in a room of its own, in which each agent has a worktree and a branch of its name. */
async function openShop(...agents: string[]) {
  const { room, shell } = await enterRoom(server);
  const at = (...parts: string[]) => path.join(shell.home, ...parts);
  const commit = (folder: string, files: Record<string, string> = {}) => {
    for (const [name, text] of Object.entries(files)) shell.write(at(folder, name), text);
    shell.git(at(folder), "add", "-f", "--", ...Object.keys(files));
    shell.git(at(folder), "commit", "-am", room);
    return shell.git(at(folder), "rev-parse", "HEAD").trim();
  };
  shell.write(".gitconfig", "[user]\nname = owner\nemail = owner@example.com\n");
  shell.git(shell.home, "init", "-b", "main", "shop");
  commit("shop", { "cart.js": CART, ".gitignore": ".env\ncache/\n" });
  for (const agent of agents) shell.git(at("shop"), "worktree", "add", at(agent));

  return {
    room,
    shell,
    at,
    commit,
    read: (file: string) => readFileSync(at(file), "utf8"),
    base: () => shell.git(at("shop"), "rev-parse", "main").trim(),
    as: (agent: string, line: string) =>
      shell.run(`mycelium ${line} -H ${agent}`, { cwd: at(agent) }),
  };
}

const returning = (value: string) => CART.replace("return sum", `return ${value}`);

test("a hooked edit and a sed edit conflict: both agents are told once, and it clears", async () => {
  const { room, shell, at, as } = await openShop("ash", "birch");
  const { uid } = await server.call(addTask, { room, text: "Add tax", handle: "ash", claim: true });
  const hook = (agent: string, tool_name: string, tool_input: object) => {
    const event = {
      hook_event_name: "PostToolUse",
      session_id: agent,
      cwd: at(agent),
      tool_name,
      tool_input,
    };
    const options = {
      cwd: at(agent),
      input: JSON.stringify(event),
      env: { MYCELIUM_AUTO_FORECAST: undefined },
    };
    return shell.ok(`mycelium hook -H ${agent}`, options);
  };
  const told = async (handle: string) =>
    (await server.call(peekInbox, { handle })).items.filter(({ kind }) => kind === "conflict");

  shell.write("ash/cart.js", returning("sum * 1.2"));
  await hook("ash", "Edit", { file_path: at("ash/cart.js") });
  // Were this forecast late enough to see the next edit, the next hook would take its notice.
  await expect
    .poll(async () => (await server.call(listPresences, { brain: at("shop") })).presences)
    .toMatchObject([{ checkout: { uncommitted: 1 } }]);
  shell.write("birch/cart.js", returning("Math.round(sum)"));
  await hook("birch", "Bash", { command: "sed -i …" });
  await expect.poll(() => told("birch")).toHaveLength(1);

  const check = await as("birch", "forecast --check");
  expect(check.code).toBe(3);
  expect(check.stdout).toContain("ash and birch conflict in cart.js (total, line 4).");
  expect(check.stderr).toMatch(
    /ash \(on “Add tax”\), in cart.js \(total, line 4\)[^]*mycelium peek ash cart.js -H birch\n[^]*session create --join.* -H birch\n/,
  );
  expect(check.stderr).not.toContain("1.2");
  expect([await told("ash"), await told("birch")]).toMatchObject([[{ needs: true }], []]);
  expect((await as("birch", "peek ash")).stdout).toContain("+  return sum * 1.2;");

  const roster = await server.call(listPresences, { brain: at("shop") });
  expect(roster.conflicts).toMatchObject([
    {
      agent_ids: ["ash", "birch"],
      files: [{ hunks: [{ sides: [{ lines: ["  return sum * 1.2;"] }, {}] }] }],
    },
  ]);
  expect(roster.presences[0].checkout).toMatchObject({
    branch: "ash",
    state: "conflict",
    uncommitted: 1,
  });

  rmSync(at("birch"), { recursive: true });
  const down = await shell.run("mycelium forecast --check", {
    cwd: at("ash"),
    env: { MYCELIUM_API_URL: server.url.replace("http", "https") },
  });
  expect(down).toMatchObject({ code: 0, stderr: expect.stringContaining("Not reported") });
  await shell.ok("mycelium forecast", { cwd: at("shop") });
  expect((await server.call(listPresences, { brain: at("shop") })).conflicts).toEqual([]);
  expect(await told("ash")).toEqual([]);
  expect((await server.call(getTask, { room, id: uid })).claimed_by).toBe("ash");
});

test("a task's commit is handed on by sync, and has landed when git says so", async () => {
  const { room, shell, at, as, commit, read } = await openShop("cedar", "dill");
  const first = await server.call(addTask, { room, text: "Add tax" });
  const second = await server.call(addTask, { room, text: "Show tax", after: [first.uid] });
  const evidence = () => server.call(getTask, { room, id: first.uid });

  await as("cedar", `plan task claim ${first.uid}`);
  const hash = commit("cedar", { "cart.js": returning("sum * 1.2") });
  shell.write("cedar/draft.txt", "Not yet");
  expect(await as("dill", `plan task show ${first.uid}`)).toMatchObject({
    stdout: expect.stringMatching(/on cedar.*draft.txt/),
    stderr: "",
  });
  expect((await as("cedar", `plan task done ${first.uid}`)).stderr).toMatch(
    /not committed.*draft.txt/i,
  );
  expect(await evidence()).toMatchObject({ branch: "cedar", commit: hash, landed: false });

  commit("cedar", { "later.txt": "Another task's" });
  commit("shop", { "base.txt": "New" });
  expect((await as("dill", `plan task claim ${second.uid}`)).stdout).toContain("mycelium sync");
  shell.write("dill/cart.js", `${CART}// Mine\n`);
  expect(await as("dill", "sync")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("would overwrite cart.js"),
  });
  expect(existsSync(at("dill/base.txt"))).toBe(false);

  commit("dill");
  expect((await as("dill", "sync")).stdout).toBe(`Merged main and ${first.uid}.\n`);
  expect(read("dill/cart.js")).toMatch(/1\.2[^]*Mine/);
  expect(existsSync(at("dill/later.txt"))).toBe(false);
  expect((await server.call(listProjects, { brain: at("shop") })).unlanded).toMatchObject([
    { uid: first.uid },
  ]);

  expect((await as("dill", `plan task claim ${second.uid}`)).stdout).not.toContain("mycelium sync");
  expect((await as("dill", "land --check 'expr 6 \\* 7; false'")).stderr).toContain("\n42\n");
  expect(await as("dill", "land --check 'expr 6 \\* 7'")).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining("\n42\n"),
  });
  expect((await evidence()).landed).toBe(true);
  expect((await as("cedar", "plan task add Receipts --claim")).stdout).toContain("mycelium sync");
});

test("after connect agents-md each linked worktree is an agent, whose way out of a conflict works", async () => {
  const { room, shell, at, commit } = await openShop();
  await shell.ok("mycelium connect agents-md", { cwd: at("shop") });
  commit("shop", {
    "AGENTS.md": readFileSync(at("shop/AGENTS.md"), "utf8"),
    "CHANGES.md": "",
    "docs/a": "",
  });
  const holders = [];
  const add = `mycelium plan task add Work --claim -r ${room}`;
  for (const folder of ["shop", "one", "two", "one/docs"]) {
    if (!existsSync(at(folder))) shell.git(at("shop"), "worktree", "add", at(folder));
    const added = await shell.ok(`${add} --json`, {
      cwd: at(folder),
    });
    holders.push(JSON.parse(added).claimed_by);
  }
  const [person, one, two, oneAgain] = holders;
  expect([person, one, two].map((name) => name.startsWith("agent-"))).toEqual([false, true, true]);
  expect([one === two, one === oneAgain]).toEqual([false, true]);

  const inDocs = { cwd: at("one/docs") };
  expect((await shell.ok(add, inDocs)).match(/.* is on: .*/g)).toEqual([`${two} is on: Work`]);

  for (const side of ["one", "two"]) {
    shell.write(`${side}/CHANGES.md`, side);
    shell.write(`${side}/cart.js`, returning(side).replace("item.name", side));
  }
  const next = (await shell.ok("mycelium forecast", inDocs)).match(/Next: (.*)/)[1];
  expect(next).toBe("mycelium peek two cart.js");
  const { stdout, stderr } = await shell.run(next, inDocs);
  expect(stdout).toContain("+  return two;");
  expect(stderr).toContain("--also-after");
});

test("a conflict with the base is said once by each command, with the way out", async () => {
  const { room, as, commit, shell, at } = await openShop("kale");
  const { uid } = await server.call(addTask, { room, text: "Tax", handle: "kale", claim: true });
  commit("kale", { "cart.js": returning("sum * 1.2") });
  commit("shop", { "cart.js": returning("sum - 5") });

  expect(await as("kale", `plan task done ${uid}`)).toMatchObject({
    stdout: expect.stringContaining(
      "conflicts with main in cart.js (total, line 4). Next: mycelium sync",
    ),
    stderr: "",
  });
  expect((await server.call(peekInbox, { handle: "kale" })).items).toEqual([]);
  expect(await as("kale", "sync")).toMatchObject({ code: 1, stderr: "" });
  shell.git(at("kale"), "merge", "--abort");
  expect((await as("kale", "plan tasks")).stderr).toBe("");
});

describe("land", () => {
  test("five at once land one at a time, and one that fails only after the merge does not", async () => {
    const agents = ["l1", "l2", "l3", "l4", "l5"];
    const { shell, at, as, commit, read } = await openShop(...agents);
    for (const agent of agents) commit(agent, { [`${agent}.txt`]: agent });
    shell.write("shop/notes.txt", "Untracked");
    shell.write("shop/cart.js", returning("uncommitted"));
    shell.write(
      "check",
      "mkdir ~/checking || exit 9; sleep 0.2; rmdir ~/checking; ! { test -e l4.txt && test -e l5.txt; }",
    );
    shell.git(at("shop"), "config", "mycelium.check", "sh ~/check");

    const results = await Promise.all(agents.map((agent) => as(agent, "land")));

    const failed = results.filter(({ code }) => code !== 0);
    expect(failed).toMatchObject([
      { code: 1, stderr: expect.stringContaining("The check failed (exit 1)") },
    ]);
    expect(agents.map((agent) => existsSync(at("shop", `${agent}.txt`)))).toEqual(
      results.map(({ code }) => code === 0),
    );
    expect([read("shop/notes.txt"), read("shop/cart.js")]).toEqual([
      "Untracked",
      returning("uncommitted"),
    ]);
  });

  test("a killed lander frees its turn, and a base that moves during the check is checked again", async () => {
    const { shell, at, as, commit } = await openShop("killed", "next");
    for (const agent of ["killed", "next"]) commit(agent, { [`${agent}.txt`]: agent });
    shell.git(at("shop"), "checkout", "--detach");

    await shell.run("exec mycelium land -H killed --check 'kill -9 $PPID'", { cwd: at("killed") });
    shell.write(
      "check",
      "echo run >> ~/runs; test -e moved && exit; cd ~/shop; touch moved; git add moved; git commit -qm Moved; git branch -f main",
    );
    const { code, stderr } = await as("next", "land --check 'sh ~/check'");

    expect(stderr).toMatch(/Waiting for killed[^]*main has moved/);
    expect(code).toBe(0);
    expect(shell.git(at("shop"), "ls-tree", "--name-only", "main")).toBe(
      ".gitignore\ncart.js\nmoved\nnext.txt\n",
    );
    expect(readFileSync(at("runs"), "utf8")).toBe("run\nrun\n");
  });

  test("refuses rather than lose a file, in either checkout, or leave a conflict behind", async () => {
    const { shell, at, as, commit, read, base } = await openShop("elm", "fir");
    const refusal = async (agent: string, command: string) => {
      const before = base();
      const { code, stderr } = await as(agent, command);
      expect([code, base()]).toEqual([1, before]);
      return stderr;
    };
    shell.git(at("shop"), "config", "merge.autoStash", "true");
    commit("elm", { ".env": "committed", cache: "a file" });
    shell.write("shop/.env", "the owner's");
    shell.write("shop/cache/kept", "the owner's");
    expect(await refusal("elm", "land")).toMatch(/would overwrite \.env and cache\/kept in .*shop/);
    expect([read("shop/.env"), read("shop/cache/kept")]).toEqual(["the owner's", "the owner's"]);

    commit("shop", { ".env": "now tracked" });
    commit("fir", { "cart.js": returning("1") });
    shell.write("fir/.env", "fir's");
    for (const command of ["land", "sync"])
      expect(await refusal("fir", command)).toContain("would overwrite .env");
    expect(read("fir/.env")).toBe("fir's");

    rmSync(at("fir/.env"));
    commit("shop", { "cart.js": returning("2") });
    expect(await refusal("fir", "land")).toContain("conflicts with main in cart.js");
    expect(shell.git(at("fir"), "status", "--porcelain")).toBe("");
    shell.write("fir/new.txt", "Forgotten");
    expect(await refusal("fir", "land")).toContain("Not committed: new.txt");
    expect(await as("fir", "sync")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("main conflicts in cart.js"),
    });
  });
});

test("clones of one repository are warned by file, as not tried by git", async () => {
  const { shell, at, as } = await openShop("gorse");
  shell.git(shell.home, "clone", "shop", "hazel");
  shell.write("gorse/cart.js", returning("1"));
  shell.write("hazel/cart.js", returning("2"));

  await as("gorse", "forecast");
  expect((await as("hazel", "forecast --check")).stdout).toMatch(
    /In two clones: .* both change cart.js. Not tried by git./,
  );

  expect((await as("gorse", "who")).stderr).toContain("not tried by git: you and hazel");
  expect((await server.call(listPresences, { brain: at("hazel") })).conflicts).toMatchObject([
    { tried: false },
  ]);
});

test("projects of one name get a room each, and a second clone gets the first one's", async () => {
  const { shell, at } = await openShop();
  const connect = async (folder: string, env = {}) =>
    (
      await shell.json("mycelium connect claude-code --json", {
        cwd: at(folder),
        env: { MYCELIUM_ROOM: undefined, ...env },
      })
    ).room;
  const clone = (folder: string, remote: string, ...flags: string[]) => {
    shell.git(shell.home, "clone", ...flags, "shop", folder);
    shell.git(at(folder), "remote", "set-url", "origin", remote);
  };
  clone("acme/api", "https://token@example.com/acme/api.git");
  clone("beta/api", "https://example.com/beta/api");
  clone("copy", "git@example.com:acme/api.git");
  clone("blog/.bare", "https://example.com/acme/blog", "--bare");
  shell.git(at("blog/.bare"), "worktree", "add", "../main");

  expect([
    await connect("acme/api"),
    await connect("beta/api", { MYCELIUM_DATA_DIR: at("another-machine") }),
    await connect("copy"),
    await connect("blog/main"),
  ]).toEqual(["api", "beta-api", "api", "blog"]);
});

test("an MCP server started in the main checkout follows its agent into a nested worktree", async () => {
  const { room, shell, at, commit } = await openShop("ivy");
  const [root, nested] = [at("shop"), at("shop/.trees/juniper")];
  shell.git(root, "worktree", "add", nested);
  const hash = commit("shop/.trees/juniper", { "cart.js": returning("1") });
  shell.write("ivy/cart.js", returning("2"));
  await server.call(reportEdits, { agent_id: "in-main", root, paths: ["a.js"] });
  await server.call(reportEdits, {
    agent_id: "juniper",
    root,
    caller_root: nested,
    paths: ["cart.js"],
  });
  const agent = await connectOverStdio(server, ["-H", "juniper", "-r", room], root);

  expect((await agent.call("presence", { intent: "Tax" })).collisions).toEqual([]);
  expect((await agent.call("forecast")).conflicts).toEqual([
    expect.stringContaining("ivy and juniper conflict in cart.js"),
  ]);
  expect((await agent.call("peek", { agent: "ivy" })).diff).toContain("+  return 2;");
  expect((await agent.call("peek", { agent: "--output=x" })).error.detail).toContain(
    "No agent or branch",
  );
  const { uid } = await server.call(addTask, { room, text: "Tax" });
  await agent.call("plan", { action: "done", id: uid });
  await agent.client.close();

  expect(await server.call(getTask, { room, id: uid })).toMatchObject({
    branch: "juniper",
    commit: hash,
  });
  const { presences } = await server.call(listPresences, { brain: root });
  expect(presences[1]).toMatchObject({
    agent_id: "juniper",
    caller_root: nested,
    working_set: ["cart.js"],
  });
});
