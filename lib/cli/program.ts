import type { Command } from "commander";
import manifest from "@/package.json";
import { HallCommand } from "./hall-command";

type Load = () => Promise<{ addTo(program: Command): void }>;

/** In the order of the help. Each is loaded only when it is run, or listed. */
const COMMANDS = new Map<string, Load>([
  ["up", () => import("./commands/up")],
  ["down", () => import("./commands/down")],
  ["doctor", () => import("./commands/doctor")],
  ["connect", () => import("./commands/connect")],
  ["catchup", () => import("./commands/catchup")],
  ["who", () => import("./commands/who")],
  ["declare", () => import("./commands/declare")],
  ["watch", () => import("./commands/watch")],
  ["room", () => import("./commands/room")],
  ["memory", () => import("./commands/memory")],
  ["graph", () => import("./commands/graph")],
  ["plan", () => import("./commands/plan")],
  ["event", () => import("./commands/event")],
  ["session", () => import("./commands/session")],
  ["negotiate", () => import("./commands/negotiate")],
  ["table", () => import("./commands/table")],
  ["alliance", () => import("./commands/alliance")],
  ["token", () => import("./commands/token")],
  ["config", () => import("./commands/config")],
  ["backup", () => import("./commands/backup")],
  ["restore", () => import("./commands/restore")],
  ["demo", () => import("./commands/demo")],
  ["mcp", () => import("./commands/mcp")],
  ["hook", () => import("./commands/hook")],
]);

export async function createProgram(firstArgument = ""): Promise<Command> {
  const program = new HallCommand("mycelium")
    .description("Shared memory, one plan and a way to decide, for agents and their people.")
    .version(manifest.version, "-V, --version", "show the version");

  const named = COMMANDS.get(firstArgument);
  for (const load of named ? [named] : COMMANDS.values()) (await load()).addTo(program);
  return program;
}
