import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { adapterNamed, ADAPTERS } from "../adapters";
import { json } from "./formats/json";
import { toml } from "./formats/toml";
import { CLOSING_LINE, HEADING, instructions } from "./instructions";
import { withBlock, withoutBlock } from "./parts/instructions-block";
import { Plan } from "./plan-changes";

const ALL = { allow: true, wake: true, work: true, guard: true };
const LAUNCHER = { command: "mycelium", args: [], env: {}, platform: "linux" };

/** Two worktrees, whose files are named from the main one. */
function makeProject(files = {}, launcher = LAUNCHER) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mycelium-connect-")));
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  const [main, linked] = [`${home}/work/main`, `${home}/work/linked`];
  for (const folder of [main, linked]) fs.mkdirSync(folder, { recursive: true });
  const env = { MYCELIUM_DATA_DIR: `${home}/data` };
  const project = { env, launcher, here: main, worktrees: [main, linked], mainCheckout: main };

  const write = (file, content) => {
    fs.mkdirSync(path.dirname(`${main}/${file}`), { recursive: true });
    fs.writeFileSync(`${main}/${file}`, content);
  };
  const read = (file) => fs.readFileSync(`${main}/${file}`, "utf8");
  const save = async (change) => {
    const plan = new Plan(project);
    change(plan);
    await plan.draft.save();
    return plan.draft.changes;
  };
  for (const [file, content] of Object.entries(files)) write(file, content);

  return {
    main,
    linked,
    read,
    edit: (file, from, to) => {
      expect(read(file)).toMatch(from);
      write(file, read(file).replace(from, to));
    },
    has: (file) => fs.existsSync(`${main}/${file}`),
    connect: (name, choices = {}, where = main) =>
      save((plan) => plan.connect(where, adapterNamed(name), choices)),
    remove: (name, where = main) => save((plan) => plan.disconnect(where, adapterNamed(name))),
    snapshot: () =>
      fs.readdirSync(`${home}/work`, { recursive: true }).map((name) => {
        const file = `${home}/work/${name}`;
        return [name, fs.statSync(file).isFile() && fs.readFileSync(file, "latin1")];
      }),
  };
}

const JSON_FILES = [
  ".mcp.json",
  ".claude/settings.json",
  ".codex/hooks.json",
  ".cursor/mcp.json",
  ".cursor/hooks.json",
  ".gemini/settings.json",
  "opencode.jsonc",
];

function everyFile(jsonText, markdown, tomlText) {
  return {
    ...Object.fromEntries(JSON_FILES.map((file) => [file, jsonText])),
    ...Object.fromEntries(["CLAUDE.md", "AGENTS.md", "GEMINI.md"].map((file) => [file, markdown])),
    ".codex/config.toml": tomlText,
  };
}

describe("connecting every client, and removing them", () => {
  it.each(
    Object.entries({
      "no files": {},
      "empty files": everyFile("", "", ""),
      "empty tables": everyFile('{"hooks":{},"mcpServers":{ },"permission":"ask"}', "\n", "\n"),
      comments: everyFile(
        '// Ours\n{\n\t"hooks": {\n\t\t"Stop": [{ "hooks": [{ "command": "lint" }] }], // why\n\t},\n}',
        "Never write `<!-- mycelium:start -->`.\n\nBe brief.",
        '# Keep this\nmodel = "mine"',
      ),
      "Windows' forms": everyFile(
        '\uFEFF{\r\n  "version": 1\r\n}\r\n',
        Buffer.from("\uFEFF# Règles\r\n", "utf16le"),
        'a = 1\r\nb = 2\nc = "é"\r\n',
      ),
      "mixed line ends": everyFile('{\r\n  "a": 1,\r\n  "b": 2\n}\r\n', "a\r\nb\n", "a = 1\n"),
      "a stray byte": { "AGENTS.md": Buffer.from("caf\xc3\xa9 caf\xc3\xa9\n\xe9t\n", "latin1") },
    }),
  )("gives back the same bytes: %s", async (_, files) => {
    const project = makeProject(files);
    const before = project.snapshot();

    for (const { name } of ADAPTERS) expect(await project.connect(name, ALL)).not.toEqual([]);
    for (const { name } of ADAPTERS) expect(await project.connect(name)).toEqual([]);
    for (const { name } of ADAPTERS) await project.remove(name);
    expect(project.snapshot()).toEqual(before);
  });
});

it("keeps a choice until it is turned off, and then leaves nothing of it", async () => {
  const project = makeProject();
  for (const { name } of ADAPTERS) {
    await project.connect(name);
    const plain = project.snapshot();
    await project.connect(name, { work: true, guard: true, allow: true });
    await project.connect(name, { wake: false, guard: false, allow: false });
    expect(project.snapshot(), name).toEqual(plain);
  }
});

describe("instructions", () => {
  it("stay under 3,000 bytes at their longest, and lead with the daily loop", () => {
    const command = `/${"long/".repeat(10)}node /${"long/".repeat(20)}mycelium.mjs`;
    const text = withBlock("", instructions(command, { isShellOnly: true }));

    expect(Buffer.byteLength(text)).toBeLessThan(3000);
    expect(text).toMatch(
      /catchup.*task next.*peek.*forecast.*task done.*land.*inbox.*ask.*session/s,
    );
  });
  it("go where they hide none of the project's own, and reach a model once", async () => {
    const onlyAgents = makeProject({ "AGENTS.md": "Use tabs.\n" });
    await onlyAgents.connect("claude-code");
    expect(onlyAgents.has("CLAUDE.md")).toBe(false);
    expect(onlyAgents.read("AGENTS.md")).toContain(HEADING);

    const onlyClaude = makeProject({ "CLAUDE.md": "Use tabs.\n" });
    await onlyClaude.connect("opencode");
    expect(onlyClaude.has("AGENTS.md")).toBe(false);

    const importing = makeProject({ "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Use tabs.\n" });
    await importing.connect("claude-code");
    expect(importing.read("CLAUDE.md")).toBe("@AGENTS.md\n");
  });

  it("stay while another client reads the file, by a link too", async () => {
    const project = makeProject({ "AGENTS.md": "Use tabs.\n" });
    fs.symlinkSync("AGENTS.md", `${project.main}/CLAUDE.md`);
    for (const name of ["claude-code", "codex", "agents-md"]) await project.connect(name);

    for (const name of ["codex", "claude-code"]) {
      await project.remove(name);
      expect(project.read("CLAUDE.md").split(HEADING)).toHaveLength(2);
    }
    await project.remove("agents-md");
    expect(project.read("CLAUDE.md")).toBe("Use tabs.\n");
    expect(fs.lstatSync(`${project.main}/CLAUDE.md`).isSymbolicLink()).toBe(true);
  });

  it("leave any text as it was, though it quotes our marks", () => {
    const body = instructions("/costs/$&/and/$1");
    const quoted = `\n~~~\n<!-- mycelium:start -->\n${body}\n<!-- mycelium:end -->\n~~~\n`;
    const unit = fc.constantFrom("\n", " ", "# Rules", "<!-- mycelium:start -->", HEADING, quoted);
    const property = fc.property(fc.string({ unit }), (text) => {
      const added = withBlock(text, body);
      expect(added.startsWith(text) && added.endsWith(`${body}\n<!-- mycelium:end -->\n`)).toBe(
        true,
      );
      expect(withBlock(added, body)).toBe(added);
      expect(withoutBlock(added)).toBe(text);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("what the user adds", () => {
  it("stays between our marks, and when the marks are gone ours is still found", async () => {
    const project = makeProject();
    await project.connect("codex");
    project.edit(".codex/config.toml", "# mycelium:end", '[mcp_servers.db]\ncommand = "db"\n$&');
    project.edit("AGENTS.md", "<!-- mycelium:end -->", "Use tabs.\n$&");
    project.edit("AGENTS.md", "What other agents write", "Never land on Fridays.\n$&");
    expect(await project.connect("codex")).toEqual([]);

    for (const file of [".codex/config.toml", "AGENTS.md"]) {
      project.edit(file, /^.*mycelium:(start|end).*\n/gm, "");
    }
    await project.remove("codex");
    expect(project.read(".codex/config.toml")).toBe('[mcp_servers.db]\ncommand = "db"\n');
    expect(project.read("AGENTS.md")).toBe("Never land on Fridays.\nUse tabs.\n");
  });

  it("refuses a server of the same name that is not ours, and never removes it", async () => {
    const files = { ".mcp.json": '{"mcpServers": {"mycelium": {"command": "fungi"}}}' };
    const project = makeProject(files);
    await expect(project.connect("claude-code")).rejects.toThrow(/\.mcp\.json.*already/);
    expect(await project.remove("claude-code")).toEqual([]);
    expect(project.has(".claude")).toBe(false);
  });
});

it("upgrades the first release's files in place, with what the user added", async () => {
  const old = "MYCELIUM_DATA_DIR='/my data' /usr/bin/node '/old place/bin/mycelium.mjs' hook";
  const entry = { type: "command", command: `nice ${old} -H reviewer`, timeout: 30 };
  const lint = { command: "lint-mycelium hook" };
  const project = makeProject({
    ".mcp.json": JSON.stringify({
      mcpServers: {
        mycelium: {
          command: "/usr/bin/node",
          args: ["/old place/bin/mycelium.mjs", "mcp", "-r", "shop"],
          env: { OWN: "1", MYCELIUM_DATA_DIR: "/my data" },
          timeout: 9000,
        },
      },
    }),
    ".claude/settings.json": JSON.stringify({
      hooks: { PreToolUse: [{ matcher: "Edit", hooks: [entry, lint] }] },
    }),
    ".codex/config.toml":
      '# mycelium:start\n[mcp_servers.mycelium]\ncommand = "mycelium"\nargs = [ "mcp" ]\ntool_timeout_sec = 300 # slow\n\n[mcp_servers.mycelium.env]\nOWN = "1"\n# mycelium:end\n',
    "CLAUDE.md": `<!-- mycelium:start -->\n${HEADING}\n| When | Tool | Command |\n${CLOSING_LINE}\n<!-- mycelium:end -->\n`,
    "AGENTS.md": "Use tabs.\n",
  });
  await project.connect("claude-code");
  await project.connect("codex");

  expect(json.parse(project.read(".mcp.json")).mcpServers.mycelium).toEqual({
    type: "stdio",
    command: "mycelium",
    args: ["mcp", "-r", "shop"],
    env: { OWN: "1" },
    timeout: 9000,
  });
  const { hooks } = json.parse(project.read(".claude/settings.json"));
  const command = "nice mycelium hook --client claude-code -H reviewer";
  expect(hooks.PreToolUse).toEqual([{ matcher: "Edit", hooks: [lint] }]);
  expect(hooks.PostToolUse[0].hooks).toEqual([{ ...entry, command }]);
  expect(hooks.SessionStart[0].hooks[0].command).toBe(command);
  expect(project.read(".codex/config.toml")).toContain("300 # slow");
  expect(toml.parse(project.read(".codex/config.toml")).mcp_servers.mycelium).toMatchObject({
    required: true,
    env: { OWN: "1" },
  });
  expect(project.has("CLAUDE.md")).toBe(false);
  expect(await project.connect("claude-code")).toEqual([]);
});

it("puts Codex's hooks in the main checkout, for as long as a worktree needs them", async () => {
  const project = makeProject();
  await project.connect("codex", {}, project.linked);
  await project.connect("codex");
  await project.remove("codex");
  expect([project.has(".codex/hooks.json"), project.has(".codex/config.toml")]).toEqual([
    true,
    false,
  ]);

  await project.remove("codex", project.linked);
  expect(project.snapshot().map(([name]) => name)).toEqual(["linked", "main"]);
});

it("gives Windows' hooks the data folder and the address, and the instructions neither", async () => {
  const env = { MYCELIUM_API_URL: "http://127.0.0.1:9000", MYCELIUM_DATA_DIR: "D:\\My Hall" };
  const args = ["C:\\hall\\bin\\mycelium.mjs"];
  const project = makeProject({}, { command: "node", args, env, platform: "win32" });
  await project.connect("claude-code");

  expect(
    json.parse(project.read(".claude/settings.json")).hooks.SessionEnd[0].hooks[0].command,
  ).toBe(
    'node C:/hall/bin/mycelium.mjs hook --client claude-code --url http://127.0.0.1:9000 --data-dir "D:/My Hall"',
  );
  expect(project.read("CLAUDE.md")).not.toMatch(/MYCELIUM_|My Hall/);
  expect(await project.connect("claude-code")).toEqual([]);
});
