import type { Adapter } from "./adapter";

/** Any other client that has a shell and reads AGENTS.md, such as OpenClaw. */
export const agentsMd: Adapter = {
  name: "agents-md",
  prefix: "agent",
  signs: { commands: ["openclaw"], paths: [] },

  markers: ["OPENCLAW_SHELL"],

  settings: () => [
    { kind: "instructions", files: ["AGENTS.md"], usual: "AGENTS.md", isShellOnly: true },
  ],
  offers: [],
  lastStep: "start your client here, with MYCELIUM_AGENT_HANDLE set to a name of its own",
};
