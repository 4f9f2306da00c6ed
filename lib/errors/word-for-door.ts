import type { Door } from "@/lib/operations/caller";
import { HallError } from "./hall-error";

/** The commands that refusals suggest, as the other doors know them. */
const LISTINGS = [
  { command: "room ls", route: "GET /api/rooms", tool: "the rooms tool" },
  { command: "session ls", route: "GET /api/coordination-sessions" },
  { command: "token ls", route: "GET /api/tokens" },
];

/** A refusal is worded for the command line, which an agent at another door may not have. */
export function wordForDoor(refusal: HallError, door: Door): HallError {
  const hasTools = door === "mcp" || door === "webmcp";
  if (door !== "rest" && !hasTools) return refusal;
  for (const { command, route, tool = route } of LISTINGS) {
    const detail = refusal.message.replace(
      `with "mycelium ${command}"`,
      `with ${hasTools ? tool : route}`,
    );
    if (detail !== refusal.message) return new HallError(refusal.kind, detail, refusal.fields);
  }
  return refusal;
}
