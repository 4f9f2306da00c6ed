import { ALLOWED_COMMANDS } from "../connect/allowed-commands";
import { hookWords, type Launcher, shellCommand } from "../connect/launcher";
import type { Adapter, Choices } from "./adapter";
import { COMMON_FORMAT, waiterFlags } from "./common-hooks";

const files = ["opencode.json", "opencode.jsonc"];

export const opencode: Adapter = {
  name: "opencode",
  prefix: "opencode",
  signs: { commands: ["opencode"], paths: [".opencode", ...files] },

  program: /(^|\/)\.?opencode(\.exe)?$/,
  markers: ["OPENCODE"],

  settings: (launcher, choices) => [
    {
      kind: "server",
      files,
      at: ["mcp", "mycelium"],
      entry: {
        type: "local",
        command: [launcher.command, ...launcher.args, "mcp"],
        environment: launcher.env,
      },
    },
    { kind: "file", files: [".opencode/plugins/mycelium.js"], text: plugin(launcher, choices) },
    {
      kind: "values",
      choice: "allow",
      files,
      at: ["permission", "bash"],
      values: Object.fromEntries(
        ALLOWED_COMMANDS.map((words) => [`${shellCommand(launcher)} ${words} *`, "allow"]),
      ),
    },
    {
      kind: "values",
      choice: "allow",
      files,
      at: ["permission"],
      values: { "mycelium_*": "allow" },
    },
    { kind: "instructions", files: ["AGENTS.md", "CLAUDE.md"], usual: "AGENTS.md" },
  ],
  offers: ["allow", "wake", "work", "guard"],
  lastStep: "start opencode here",

  hooks: COMMON_FORMAT,
  waking: { isOneShot: (_, client) => client?.args.includes("run") === true },
};

/** opencode runs no commands as hooks. This plugin does, in Claude Code's format. */
function plugin(launcher: Launcher, choices: Choices): string {
  const flags = (isChosen: boolean, words: string[]): string =>
    JSON.stringify(isChosen && hookWords(launcher, "opencode", words));

  return `// Written by \`mycelium connect opencode\`, which replaces it.
import { execFile } from "node:child_process";

const HOOK = ${flags(true, [])};
const GUARD = ${flags(choices.guard, ["--guard"])};
const WAITER = ${flags(choices.wake, waiterFlags(choices))};
const EDITS = /^(edit|multiedit|write|patch|apply_patch)$/;

export const Mycelium = async ({ client, directory }) => {
  const parents = new Map();
  const briefed = new Set();
  let current;

  const run = ([program, ...args], name, session, fields) =>
    new Promise((resolve) => {
      let root = session;
      while (parents.has(root)) root = parents.get(root);
      const ids = { session_id: root, agent_id: root === session ? undefined : session };
      const child = execFile(program, args, (error, stdout, stderr) => {
        const output = stdout.startsWith("{") ? JSON.parse(stdout).hookSpecificOutput : {};
        resolve({ ...output, wake: error?.code === 2 && stderr });
      });
      child.stdin.on("error", () => {});
      child.stdin.end(JSON.stringify({ hook_event_name: name, cwd: directory, ...ids, ...fields }));
    });

  return {
    async dispose() {
      if (current) await run(HOOK, "SessionEnd", current);
    },
    async event({ event: { type, properties } }) {
      const { info, sessionID: id } = properties;
      if (type === "session.created" && info.parentID) {
        parents.set(info.id, info.parentID);
        await run(HOOK, "SubagentStart", info.id);
      }
      if (type === "session.compacted") briefed.delete(id);
      if (type !== "session.idle") return;
      if (parents.has(id)) return void (await run(HOOK, "SubagentStop", id));

      const text = WAITER && id === current && (await run(WAITER, "Stop", id)).wake;
      if (text) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text }] } });
    },
    async "chat.message"({ sessionID: id }, { parts }) {
      const prompt = parts.find((part) => part.type === "text");
      if (!prompt || parents.has(id)) return;
      const isStart = id !== current || !briefed.has(id);
      const fields = { source: current ? "clear" : "startup", prompt: prompt.text };
      current = id;
      briefed.add(id);
      const { additionalContext: text } = await run(HOOK, isStart ? "SessionStart" : "UserPromptSubmit", id, fields);
      if (text) parts.push({ ...prompt, id: prompt.id + "m", text, synthetic: true });
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (!GUARD || !EDITS.test(tool)) return;
      const answer = await run(GUARD, "PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (answer.permissionDecisionReason) throw new Error(answer.permissionDecisionReason);
    },
    async "tool.execute.after"({ tool, sessionID: id, args }, result) {
      if (!EDITS.test(tool) && tool !== "bash" && tool !== "task") return;
      const answers = [await run(HOOK, "PostToolUse", id, { tool_name: tool, tool_input: args })];
      if (id === current && !briefed.has(id)) {
        briefed.add(id);
        answers.push(await run(HOOK, "SessionStart", id, { source: "compact" }));
      }
      for (const { additionalContext: text } of answers) if (text) result.output += "\\n\\n" + text;
    },
  };
};
`;
}
